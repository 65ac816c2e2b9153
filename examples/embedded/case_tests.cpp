#include <deoptcheck/gtest.h>

#include <iostream>

int main(int argc, char** argv) try {
  testing::InitGoogleTest(&argc, argv);
  deoptcheck::embed::GateOptions options;
  options.tiers = {"optimized"};
  deoptcheck::embed::register_tests({CASES}, options);
  return RUN_ALL_TESTS();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
