#include <algorithm>
#include <string>

#include "analysis/support/text.hpp"
#include "tests/bot/routes/served_fixture.hpp"
#include "tests/bot/web/browser.hpp"

namespace benchwarmer::testing {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;

const std::string kLongExample = "example (a b c : Nat) (h : a < b) : a + c < b + c ∧ a ≤ b";
const std::string kLongName = "Lib." + std::string(150, 'w');

// One browser follows the slow proof of a library of 300 modules, each of which imports the one
// before. From commit 1 to 2, `Lib.slow` is edited, and an edit to Lib.Core slows 30 other proofs.
struct FindingTheCost : Served {
  static Module moduleOf(const std::string& name, double proofCost) {
    Module module;
    module.name = name;
    module.path = replaceAll(name, ".", "/") + ".lean";
    module.sourceHash = "first";
    module.declarations.edit().push_back({.name = name + ".proof",
                                          .line = 3,
                                          .heartbeats = proofCost,
                                          .kind = DeclarationKind::proof,
                                          .text = 1});
    module.linterHeartbeats = {{"tidyLinter", 30}};
    module.heartbeats = proofCost + 50;
    module.wallSeconds = 1;
    return module;
  }

  static benchwarmer::Run libraryAt(int commit) {
    benchwarmer::Run run;
    run.commit = shaOf(commit);
    Module& core = run.modules.emplace_back(moduleOf("Lib.Core", 950));
    const double slow = commit == 1 ? 10'000 : 90'000;
    core.sourceHash = std::to_string(commit);
    core.declarations.edit().insert(core.declarations.edit().end(),
                                    {{.name = "Lib.slow", .line = 2, .heartbeats = slow},
                                     {.name = kLongExample, .line = 8, .heartbeats = 300},
                                     {.name = kLongName, .line = 9, .heartbeats = 700}});
    *core.heartbeats += slow + 1000;
    for (int i = 0; i < 299; ++i) {
      const std::string name = fmt::format("Lib.{}.M{:03}", i < 200 ? "Data" : "Order", i);
      Module module = moduleOf(name, commit > 1 && i < 30 ? 1450 : 950);
      module.imports = {{run.modules.back().name}};
      run.modules.push_back(module);
    }
    return run;
  }

  static Evidence traceOfTheSlowProof() {
    const auto proof = [](int simpLine, double simp) {
      return Breakdown{"Lib.slow",
                       {{"simp", simp}, {"omega", 4000}},
                       {{.activity = "simp", .firstLine = simpLine, .cost = simp},
                        {.activity = "omega", .firstLine = simpLine + 1, .cost = 4000}}};
    };
    const std::string start = "-- <img src=x> & more\ntheorem slow : True := by\n";
    return {.base = shaOf(1),
            .traces = {{.module = "Lib.Core",
                        .clock = Clock::heartbeats,
                        .base = {proof(3, 6000)},
                        .head = {proof(4, 86'000)},
                        .depth = TraceDepth::steps,
                        .baseSource = start + "  simp\n  omega\n",
                        .headSource = start + "  have h := big\n  simp\n  omega\n"}}};
  }

  void SetUp() override {
    server.start();
    store(at(1), archiveOf(libraryAt(1)), isPublic);
    store(at(2), archiveOf(libraryAt(2), traceOfTheSlowProof()), isPublic);
    benchwarmer::Run failed = libraryAt(1);
    failed.failure = "The build failed.";
    failed.modules[0].status = ModuleStatus::failed;
    store(at(3), archiveOf(failed), isPublic);
  }

  void open(int commit, const std::string& query = "") {
    browser.open(server.url(at(commit, query)));
  }
  bool holds(const std::string& expression) {
    return browser.evaluate("return " + expression) == "true";
  }
  std::string linkOf(const std::string& selector) {
    const std::string script = "return document.querySelector(\"" + selector + "\").href";
    return json::Document(browser.evaluate(script)).root().string();
  }

  void foldersLeadToAModuleWhoseRowsAddUp() {
    open(2);
    EXPECT_THAT(browser.texts(".children tr"),
                ElementsAre("Folder or module\tHeartbeats\tShare", "Data 200 modules\t215,000\t53%",
                            "Order 99 modules\t99,000\t24%", "Core\t92,000\t23%",
                            "Lib 300 modules\t406,000\t100%"));
    browser.follow(".children a[href*='folder=Lib.Data']");
    EXPECT_THAT(browser.texts(".children tbody tr"), SizeIs(200));
    EXPECT_THAT(browser.text(".children tfoot"), HasSubstr("215,000"));

    open(2);
    browser.follow(".children a[href*='module=Lib.Core']");
    EXPECT_EQ(browser.text(".figures dd"), "92,000");
    EXPECT_THAT(browser.texts("#list td:nth-child(4)"),
                ElementsAre("90,000", "950", "700", "300", "30", "20"));
    EXPECT_THAT(browser.texts("#list td:first-child"), Contains("tidyLinter"));
  }

  void theSourceShowsEachStepsCost() {
    browser.follow(".actions a[href*='view=source']");
    EXPECT_EQ(browser.text("#L1 code"), "-- <img src=x> & more");
    EXPECT_THAT(browser.texts("#L4 > *"), ElementsAre("86,000", "4", "simp simp 86,000"));

    open(2, "?view=findings&base=" + shaOf(1));
    browser.follow("#list a[href*='view=source']");
    EXPECT_THAT(browser.texts(".source .added code"), ElementsAre("have h := big"));
    EXPECT_THAT(browser.texts("#L4 > *"),
                ElementsAre("6,000", "86,000", "+80,000", "4", "simp simp 6,000 → 86,000"));
    EXPECT_THAT(browser.texts("#L5 > *"),
                ElementsAre("4,000", "4,000", "", "5", "omega omega 4,000"));
    EXPECT_THAT(linkOf("#lines-that-changed-most a"), EndsWith("#L4"));
    EXPECT_TRUE(holds(
        "performance.getEntriesByType('resource').every(r => r.name.startsWith(location.origin))"));
  }

  void findingsNameTheirPlaces() {
    open(2, "?view=findings&base=" + shaOf(1));
    EXPECT_THAT(linkOf("#list td a"), EndsWith("/blob/" + shaOf(2) + "/Lib/Core.lean#L2"));
    EXPECT_THAT(browser.texts("#list tbody tr"), Contains(HasSubstr("30 proofs in 30 modules")));
  }

  void noTableEndsInADeadEnd() {
    open(2, "?base=" + shaOf(1));
    EXPECT_THAT(browser.texts(".more:not(:has(a))"), IsEmpty());
    browser.follow("#build-times .more a");
    EXPECT_THAT(browser.text(".tabs [aria-current]"), HasSubstr("Modules"));
    EXPECT_THAT(browser.text("#list tbody tr"), AllOf(HasSubstr("Lib.Core"), HasSubstr("+80,000")));

    open(2);
    EXPECT_THAT(browser.texts(".more:not(:has(a))"), IsEmpty());
    browser.follow("#longest-build-path .more a");
    EXPECT_EQ(browser.text("#list h2"), "300 steps");
    open(2, "?view=path&page=6");
    EXPECT_THAT(browser.texts("#list tr:last-child td"),
                ElementsAre("Lib.Order.M298", "300", "1.00s", "0.3%", "5m 00s"));
    browser.follow("#list tr:last-child td a");
    EXPECT_EQ(browser.text("h1"), "Lib.Order.M298");

    open(2, "?view=modules&per_page=10&page=2");
    EXPECT_EQ(std::ranges::count(httpGet(linkOf("a[href*='format=csv']")).body, '\n'), 301);
  }

  void runsArePickedAndSwapped() {
    store(at(1), archiveOf(libraryAt(2)), isPublic);
    open(2, "?base=" + shaOf(1) + ".1");
    browser.click("select[name=head] option[value='" + shaOf(1) + ".2']");
    browser.follow(".picker button");
    EXPECT_THAT(browser.url(), EndsWith(at(1, ".2?base=" + shaOf(1) + ".1")));
    EXPECT_THAT(browser.text("h1"), HasSubstr("🔴"));
    browser.follow(".swap");
    EXPECT_THAT(browser.url(), EndsWith(at(1, ".1?base=" + shaOf(1) + ".2")));
    EXPECT_THAT(browser.text("h1"), HasSubstr("🟢"));
  }

  void everyTileIsReachedByKeyboard() {
    open(2, "?folder=Lib.Order");
    browser.evaluate("document.querySelector('#folders .skip').focus()");
    browser.press(kTabKey);
    browser.press(kTabKey);
    EXPECT_TRUE(holds("document.activeElement == document.querySelectorAll('.treemap a')[1]"));
    EXPECT_TRUE(holds(
        "[...document.querySelectorAll('.treemap a, .timeline a')].every(a => a.tabIndex == 0)"));
  }

  void aPhoneShowsEveryFigure() {
    browser.setWidth(360);
    const std::string base = "&base=" + shaOf(1) + ".1";
    for (const std::string& query : std::vector<std::string>{
             "", "?view=declarations&q=www", "?view=modules", "?view=declarations&module=Lib.Core",
             "?view=findings" + base, "?view=modules" + base, "?view=" + base}) {
      open(2, query);
      EXPECT_TRUE(holds(R"([...document.querySelectorAll('td:not(.blank)')].every(cell => {
          const box = cell.getBoundingClientRect();
          return box.width > 0 && box.right <= innerWidth; }))"))
          << query;
    }
    open(2);
    EXPECT_THAT(browser.texts(".treemap a[href*='Lib.Core'] p"),
                ElementsAre(AllOf(HasSubstr("Core"), HasSubstr("92,000"))));
    open(3, "?view=modules&q=Lib.Core");
    EXPECT_THAT(browser.text("#list tbody"), HasSubstr("failed"));
  }

  void searchingAndPagingStayAtTheList() {
    const std::string isAtTheList =
        "scrollY > 0 && document.querySelector('#list tbody').getBoundingClientRect().top < "
        "innerHeight";
    open(2, "?view=declarations&module=Lib.Core&per_page=2");
    browser.follow("a[rel=next]");
    EXPECT_TRUE(eventually([&] { return holds(isAtTheList); }));
    browser.type("input[name=q]", kLongExample);
    browser.follow("form[role=search] button");
    EXPECT_THAT(browser.texts("#list td:first-child"), ElementsAre(kLongExample));
    EXPECT_TRUE(eventually([&] { return holds(isAtTheList); }));
  }

  Browser browser;
};

TEST_F(FindingTheCost, AMaintainerGetsFromTheTotalToTheLine) {
  foldersLeadToAModuleWhoseRowsAddUp();
  theSourceShowsEachStepsCost();
  findingsNameTheirPlaces();
  noTableEndsInADeadEnd();
  everyTileIsReachedByKeyboard();
  aPhoneShowsEveryFigure();
  searchingAndPagingStayAtTheList();
  runsArePickedAndSwapped();
  EXPECT_THAT(browser.consoleErrors(), IsEmpty());
}

}  // namespace
}  // namespace benchwarmer::testing
