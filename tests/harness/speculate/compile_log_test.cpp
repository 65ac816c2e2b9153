#include <algorithm>

#include "harness/vms/hotspot/worker/compile_log_parser.h"
#include "support/random.h"
#include "testing/testing.h"

namespace deoptcheck::test {
namespace {

// A task of C1's, one that fails, and one that succeeds at its second try.
constexpr std::string_view kCompileLog = R"(<task compile_id='1' method='A f ()V' level='3'>
<task_done success='1'/>
<task compile_id='2' method='A f ()V' iicount='5'>
<task_done success='0'/>
<task compile_id='3' compile_kind='osr' method='p.A run ([IZ)J' iicount='9' osr_bci='4'>
<type id='1' name='long'/>
<type id='2' name='boolean'/>
<type id='3' name='void'/>
<klass id='4' name='p.A'/>
<klass id='5' name='[I'/>
<method id='6' holder='4' name='run' return='1' arguments='5 2'/>
<parse method='6'>
<uncommon_trap bci='1' reason='of_the_first_try'/>
</parse>
<failure reason='retry without escape analysis'/>
<parse method='6'>
<bc code='183' bci='7'/>
<method id='7' holder='4' name='&lt;init&gt;' return='3' arguments='4'/>
<parse method='7'>
<uncommon_trap bci='2' reason='null_check'/>
</parse>
<uncommon_trap method='6' bci='12' reason='unstable_if' comment='taken never'/>
</parse>
<eliminate_lock class_id='unlock'>
</eliminate_lock>
<eliminate_lock class_id='lock'>
<jvms bci='9' method='6'/>
</eliminate_lock>
<eliminate_allocation type='4'>
<jvms bci='0' method='7'/>
<jvms bci='7' method='6'/>
</eliminate_allocation>
<task_done success='1'/>
)";

TEST(CompileLog, GivesTheLastTryOfEachC2TaskHoweverItIsCut) {
  const std::string run = "p.A.run([IZ)J";
  const std::string make = "p.A.<init>(Lp/A;)V";
  CompileReport expected{"3",
                         run,
                         4,
                         true,
                         {run, make},
                         {{run, 7}},
                         {{{make, 2}, "null_check"}, {{run, 12}, "unstable_if"}}};
  expected.allocations.insert(std::vector<Scope>{{make, 0}, {run, 7}});
  expected.locks.insert(std::vector<Scope>{{run, 9}});
  Random random(3);
  for (int i = 0; i < 200; ++i) {
    CompileLogParser parser;
    std::vector<CompileReport> reports;
    for (std::string_view rest = kCompileLog; !rest.empty();) {
      const std::string_view piece = rest.substr(0, 1 + random.below(300));
      std::ranges::move(parser.feed(piece), std::back_inserter(reports));
      rest.remove_prefix(piece.size());
    }
    ASSERT_EQ(reports, std::vector{expected});
  }
}

TEST(CompileLog, ADamagedLogGivesAtMostItsOwnTasks) {
  Random random(4);
  for (int i = 0; i < 500; ++i) {
    std::string log(kCompileLog);
    for (int cuts = 0; cuts < 3; ++cuts) log.erase(random.below(log.size()), random.below(60));
    ASSERT_LE(CompileLogParser().feed(log).size(), 3);
  }
}

}  // namespace
}  // namespace deoptcheck::test
