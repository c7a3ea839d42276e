#include "analysis/lean/uses.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <set>

namespace benchwarmer::lean {
namespace {

// Declarations are numbered through two modules, and each uses some earlier ones.
RC_GTEST_PROP(Helpers, AreThoseThatNothingReachesButThroughTheirUser, ()) {
  const int count = *rc::gen::inRange(2, 12);
  const int firstOfB = *rc::gen::inRange(0, count);
  const auto homeOf = [&](int number) { return number < firstOfB ? "A" : "B"; };
  Run run{.modules = {{.name = "A"}, {.name = "B", .imports = {{"A"}}}}};
  std::map<std::string, Uses> uses;
  std::vector<std::set<int>> users(count);
  for (int user = 0; user < count; ++user) {
    run.modules[user < firstOfB ? 0 : 1].declarations.edit().push_back(
        {.name = std::to_string(user)});
    for (int used = 0; used < user; ++used) {
      if (*rc::gen::inRange(0, 3) != 0) continue;
      users[used].insert(user);
      uses[homeOf(user)][homeOf(used)][std::to_string(used) + ".field"].push_back(
          user < firstOfB ? user : user - firstOfB);
    }
  }
  findHelpers(run, [&](const Module& module) { return readUses(writeUses(uses[module.name])); });

  const std::function<bool(int, int)> escapes = [&](int from, int past) {
    return from != past && (users[from].empty() || std::ranges::any_of(users[from], [&](int user) {
                              return escapes(user, past);
                            }));
  };
  for (int number = 0; number < count; ++number) {
    int nearest = number + 1;
    while (nearest < count && escapes(number, nearest)) ++nearest;
    const Declaration& found = number < firstOfB ? run.modules[0].declarations[number]
                                                 : run.modules[1].declarations[number - firstOfB];
    RC_ASSERT(found.helperOf == (nearest < count ? std::to_string(nearest) : ""));
    RC_ASSERT(found.helperOfModule ==
              (nearest < count && number < firstOfB && nearest >= firstOfB ? "B" : ""));
  }
}

}  // namespace
}  // namespace benchwarmer::lean
