#pragma once

#include "runner/measure/lean_call.hpp"

// Putting a module off: Lake is handed its former products as if Lean had just written them, and
// the call is kept for later. That leaves Lake believing what nobody has checked, so it is done
// only in a shadow of the project, which is thrown away.
namespace benchwarmer {

void markForDeferral(const fs::path& olean, const fs::path& formerOlean, const fs::path& formerC);

// The wrapper's half. False if the module must be compiled now.
bool deferIfMarked(const LeanCall& call, const fs::path& olean);

bool wasDeferred(const fs::path& olean);

// It writes its products into a folder of its own, where no other module sees them.
LeanCall deferredCall(const Workspace& workspace, const fs::path& olean);
void discardDeferredCall(const fs::path& olean);

}  // namespace benchwarmer
