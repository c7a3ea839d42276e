#pragma once

#include "analysis/model/evidence.hpp"
#include "analysis/support/json.hpp"

// The JSON form of the model. Writers add fields to an object that the caller has begun.
namespace benchwarmer {

void writeModuleFields(json::Writer& out, const Module& module);
Module readModule(json::View object);

std::string_view nameOf(ModuleStatus status);
std::string_view nameOf(StepKind kind);
std::string_view nameOf(DeclarationKind kind);

// Every metric that a module can have, or that a run has in total, under its key.
void writeModuleFigures(json::Writer& out, const Figures& figures);
void writeTotalFigures(json::Writer& out, const Figures& figures);

// All of an artifact but its modules.
void writeRunFields(json::Writer& out, const Run& run, const Evidence& evidence);
Artifact readRunFields(json::View object);

}  // namespace benchwarmer
