#pragma once

#include "analysis/model/run.hpp"
#include "analysis/support/json.hpp"

// The JSON form of the model. Writers add fields to an object that the caller has begun.
namespace benchwarmer {

void writeModuleFields(json::Writer& out, const Module& module);
Module readModule(json::View object);

std::string_view nameOf(ModuleStatus status);

// All of a run but its modules.
void writeRunFields(json::Writer& out, const Run& run);
Run readRunFields(json::View object);

}  // namespace benchwarmer
