#include "harness/vms/hotspot/worker/hotspot_prover.h"
#include "testing/testing.h"

namespace deoptcheck::test {
namespace {

class MockVm : public Vm {
 public:
  MOCK_METHOD(const VmIdentity&, identity, (), (const, override));
  MOCK_METHOD(Calibration, calibrate, (), (override));
  MOCK_METHOD(std::optional<Refusal>, lack, (Tier), (const, override));
  MOCK_METHOD(void, start_profiling, (const VmMethod&, Tier), (override));
  MOCK_METHOD(void, set_inlining, (const VmMethod&, Inlining), (override));
  MOCK_METHOD(bool, compile, (const VmMethod&, Tier), (override));
  MOCK_METHOD(bool, compile_loop, (const VmMethod&, int), (override));
  MOCK_METHOD(bool, is_compiled, (const VmMethod&, Tier), (override));
  MOCK_METHOD(void, discard_code, (const VmMethod&), (override));
  MOCK_METHOD(std::vector<DeoptRecord>, take_evidence, (), (override));
  MOCK_METHOD(std::unique_ptr<Prover>, new_prover, (OwnMethods), (override));
  MOCK_METHOD(void, divert_stderr, (int), (override));
  MOCK_METHOD(bool, has_filled_heap, (), (override));
  MOCK_METHOD(void, set_halt_handler, (std::function<void(int)>), (override));
  MOCK_METHOD(void, shut_down, (), (override));
  MOCK_METHOD(void, clean_up, (), (override));
};

TEST(HotSpotProverOnAMock, ATrapAtTheMomentOfAToggleIsHandedOnAndIsNoProofOfTheToggle) {
  const DeoptRecord trap{Tier::kOptimized, "unstable_if", {{"A.f()V", 3}}};
  const DeoptRecord told{Tier::kOptimized, "", {{"A.f()V", 7}}};
  MockVm vm;
  EXPECT_CALL(vm, take_evidence).WillOnce(::testing::Return(std::vector{trap, told}));
  const MethodInfo method{};
  const auto prover = new_hotspot_prover(vm, {[&](const std::string&) { return &method; }, {}});
  prover->after_start(nullptr, {});
  const std::vector<FrameProof> proofs = prover->after_stop({{&method, 2}});
  ASSERT_EQ(proofs.size(), 1);
  EXPECT_EQ(proofs[0].record, told);
  EXPECT_EQ(prover->take_traps(), std::vector{trap});
}

}  // namespace
}  // namespace deoptcheck::test
