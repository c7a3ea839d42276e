#include "bot/posting/annotations.hpp"

#include <algorithm>

#include "analysis/report/reports.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer::bot {
namespace {

constexpr size_t kMaxAnnotations = 50;
constexpr size_t kMaxAnnotationTitleBytes = 250;
constexpr size_t kMaxAnnotationBytes = 4'000;
constexpr size_t kPartsAnnotated = 3;

// The path comes from the artifact, and one that GitHub refused would cost the whole check.
void addAnnotation(std::vector<Annotation>& annotations, const Location& where, const char* level,
                   const std::string& message) {
  const std::string& path = where.path;
  if (path.empty() || path.size() >= 1'000 || path.starts_with('/')) return;
  if (annotations.size() == kMaxAnnotations) return;
  const std::string& name = where.declaration.empty() ? where.module : where.declaration;
  annotations.push_back({path, std::max(where.line, 1), level,
                         shorten(name.empty() ? path : name, kMaxAnnotationTitleBytes),
                         shorten(message, kMaxAnnotationBytes)});
}

// The line to mend, if the change touched the culprit, and then the step that grew.
std::vector<Location> placesToMark(const Finding& finding) {
  std::vector<Location> places;
  const Cause* culprit = finding.culprit();
  if (culprit != nullptr && culprit->edit != ConstantEdit::none) {
    places.push_back({"", culprit->constant, culprit->range.path, culprit->range.firstLine});
  }
  const SourceRange step = finding.causes.empty() ? SourceRange() : finding.causes.front().step;
  const bool isSpread = finding.scope == Finding::Scope::spread;
  if (step.firstLine > 0) {
    const std::string& name =
        isSpread ? finding.causes.front().activity : finding.where.declaration;
    places.push_back({finding.where.module, name, step.path, step.firstLine});
  } else if (places.empty() || !isSpread) {
    places.push_back(finding.where);
  }
  return places;
}

}  // namespace

std::vector<Annotation> annotate(const Comparison& comparison, bool gateFailed) {
  const char* level = gateFailed ? "failure" : "warning";
  std::vector<Annotation> annotations;
  for (const Finding& finding : comparison.regressions) {
    if (annotations.size() == kMaxAnnotations) break;
    for (const Location& where : placesToMark(finding)) {
      addAnnotation(annotations, where, level, report::describeFinding(finding));
    }
  }
  for (const Notice& notice : comparison.notices) {
    if (annotations.size() == kMaxAnnotations) break;
    addAnnotation(annotations, notice.where, "notice", report::describeNotice(notice));
  }
  // What room is left goes to the declarations that a shared cause hit hardest.
  for (const Finding& finding : comparison.regressions) {
    if (annotations.size() == kMaxAnnotations) break;
    for (size_t i = 0; i < std::min(finding.parts.size(), kPartsAnnotated); ++i) {
      const Location& where = finding.parts[i].where;
      if (where.declaration.empty() || where.declaration == finding.where.declaration) continue;
      addAnnotation(annotations, where, level, report::describeFinding(finding));
    }
  }
  return annotations;
}

}  // namespace benchwarmer::bot
