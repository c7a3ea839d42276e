#include "runner/fix/surveyor.hpp"

#include <utility>

#include "analysis/fix/survey_plugin.hpp"
#include "runner/measure/plugins.hpp"
#include "runner/measure/toolchain_check.hpp"

namespace benchwarmer::fix {

Surveyor::Surveyor(const Workspace& workspace)
    : lean_(workspace.sysroot / "bin/lean"),
      plugin_(buildPlugin({{.arguments = {lean_}}, pluginIn(buildFolderOf(workspace))},
                          kSurveyPluginName, kSurveyPluginSource)) {}

Survey Surveyor::survey(const Workspace& workspace, const SurveyRequest& request) const {
  Survey survey;
  if (request.modules.empty()) return survey;
  const TemporaryDirectory folder;
  writeFile(folder.path() / "request.json", toJson(request));
  writeFile(folder.path() / "Empty.lean", "");
  Command command = lakeCommand(
      workspace, {"env", lean_, folder.path() / "Empty.lean", "--plugin=" + plugin_.native()});
  command.environment[kSurveyVariable] = folder.path() / "request.json";
  command.keepsOnlyEnd = true;
  command.onLine = [&](std::string_view line) {
    if (line.starts_with('{')) survey.readLine(line);
  };
  outputOf(std::move(command));
  return survey;
}

}  // namespace benchwarmer::fix
