#pragma once

#include <string>
#include <string_view>
#include <vector>

// Reads the names of declarations from the text of Lean's trace nodes.
namespace benchwarmer {

// Stands for any example and its helpers. It is a keyword, so no declaration is called that.
inline constexpr std::string_view kExampleName = "example";

std::string_view withoutPrivatePrefix(std::string_view name);

// The author's name for a constant: `_private.M.0.A.foo._proof_1` belongs to `A.foo`.
// Empty for one that belongs to no declaration, such as the `_aux_…` behind a notation.
std::string owningDeclaration(std::string_view constant);

// The distinct owners of what a task names: "elaborating proof of foo", "typechecking declarations
// [foo._proof_1]", "adding declarations [a, b]" or "compiling: [a]". Empty for any other text.
std::vector<std::string> declarationsInTask(std::string_view text);

bool isDeclarationKeyword(std::string_view token);

struct WrittenDeclaration {
  // Lacks the enclosing namespace. If anonymous, its heading: "instance : Inhabited Point".
  std::string name;
  bool anonymous = false;

  bool operator==(const WrittenDeclaration&) const = default;
};

// What a command's source text declares: several for `mutual`, nothing for `open` or `#eval`.
std::vector<WrittenDeclaration> declarationsInCommand(std::string_view text);

// Whether Lean could have given `fullName`, from owningDeclaration, to this declaration.
bool couldBeNamed(const WrittenDeclaration& written, std::string_view fullName);

}  // namespace benchwarmer
