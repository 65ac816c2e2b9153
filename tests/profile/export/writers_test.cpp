#include <nlohmann/json.hpp>
#include <numeric>
#include <protozero/pbf_reader.hpp>

#include "profile/export/folded_writer.h"
#include "profile/export/html_writer.h"
#include "profile/export/pprof_writer.h"
#include "profile/export/tree_order.h"
#include "support/random.h"
#include "testing/testing.h"

namespace deoptcheck::profile {
namespace {

template <typename Result>
std::string output_of(Result (*write)(const StackProfile&, const Sink&),
                      const StackProfile& profile) {
  std::string text;
  write(profile, [&](std::string_view piece) { text += piece; });
  return text;
}

StackProfile random_tree(uint64_t seed, size_t size, uint64_t names) {
  Random random(seed);
  StackProfile profile;
  profile.add_thread({1, "main"});
  profile.add_thread({2, "other"});
  while (profile.nodes().size() < size) {
    const auto frame = profile.add_frame({"T", "m" + std::to_string(random.below(names))});
    profile.add_weight(profile.add_child(random.below(profile.nodes().size()), frame),
                       random.below(50));
  }
  return profile;
}

// The values of a protobuf message's field, which is a string or a message.
std::vector<std::string> parts_of(const std::string& message, uint32_t field) {
  std::vector<std::string> parts;
  for (protozero::pbf_reader reader(message); reader.next(field);) {
    parts.push_back(reader.get_string());
  }
  return parts;
}

uint64_t number_of(const std::string& message, uint32_t field) {
  protozero::pbf_reader reader(message);
  return reader.next(field) ? reader.get_uint64() : 0;
}

std::vector<uint64_t> numbers_of(const std::string& message, uint32_t field) {
  protozero::pbf_reader reader(message);
  reader.next(field);
  const auto numbers = reader.get_packed_uint64();
  return {numbers.begin(), numbers.end()};
}

std::string pprof_as_folded(const std::string& gzipped) {
  const test::Sandbox sandbox;
  const std::string message = run_command({{"gzip", "-dc", sandbox.write("p.gz", gzipped)}}).text;
  const std::vector<std::string> strings = parts_of(message, 6);
  EXPECT_EQ(strings.at(0), "");
  std::map<uint64_t, std::string> functions;
  for (const std::string& function : parts_of(message, 5)) {
    functions[number_of(function, 1)] = strings.at(number_of(function, 2));
  }
  std::map<uint64_t, std::string> locations;
  for (const std::string& location : parts_of(message, 4)) {
    locations[number_of(location, 1)] = functions.at(number_of(parts_of(location, 4).at(0), 1));
  }
  std::string folded;
  for (const std::string& sample : parts_of(message, 2)) {
    folded += strings.at(number_of(parts_of(sample, 3).at(0), 2));
    const std::vector<uint64_t> stack = numbers_of(sample, 1);
    for (size_t i = stack.size(); i-- > 0;) folded += ';' + locations.at(stack[i]);
    EXPECT_EQ(numbers_of(sample, 2).size(), parts_of(message, 1).size());
    folded += ' ' + std::to_string(numbers_of(sample, 2).back()) + '\n';
  }
  return folded;
}

nlohmann::json data_of_page(const StackProfile& profile) {
  const std::string page = output_of(write_html, profile);
  const size_t start = page.find("{\"title\"");
  return nlohmann::json::parse(page.substr(start, page.find("</script>", start) - start));
}

// Method m0 calls m1, which calls m2, and so on.
StackProfile chain(size_t depth, bool all_weighted) {
  StackProfile profile;
  StackProfile::NodeId node = profile.add_thread({1, "main"});
  for (size_t i = 0; i < depth; ++i) {
    node = profile.add_child(node, profile.add_frame({"", "m" + std::to_string(i)}));
    if (all_weighted || i + 1 == depth) profile.add_weight(node, 1);
  }
  return profile;
}

TEST(StackLister, KeepsBothEndsOfEveryStackWithinItsBudget) {
  for (const size_t depth : {1000, 2000, 20'000}) {
    const StackProfile profile = chain(depth, /*all_weighted=*/true);
    std::vector<StackProfile::NodeId> all(depth);
    std::iota(all.begin(), all.end(), 1);
    StackLister stacks(profile, all);
    size_t frames = 0;
    size_t cut = 0;
    for (const StackProfile::NodeId node : all) {
      const std::span<const StackProfile::FrameId> stack = stacks.innermost_first(node);
      ASSERT_EQ(stack.front(), node - 1);
      ASSERT_EQ(stack.back(), 0U);
      ASSERT_EQ(std::ranges::count(stack, depth), stack.size() < node ? 1 : 0);
      frames += stack.size();
      cut += stack.size() < node ? 1 : 0;
    }
    EXPECT_LE(frames, std::max<size_t>(1'000'000, 256 * (depth + 1)));
    EXPECT_EQ(cut > 0, depth > 1000);
    EXPECT_EQ(stacks.warnings().size(), cut > 0 ? 1U : 0U);
  }
}

TEST(StackLister, AFewDeepStacksStayWhole) {
  const std::string folded = output_of(write_folded, chain(20'000, /*all_weighted=*/false));
  EXPECT_EQ(std::ranges::count(folded, ';'), 20'000);
}

TEST(StackLister, PprofAndFoldedLeaveOutTheSameFrames) {
  const StackProfile profile = chain(1500, /*all_weighted=*/true);
  const std::string folded = output_of(write_folded, profile);
  EXPECT_NE(folded.find(";<unknown>.<omitted-frames>;"), folded.npos);
  EXPECT_TRUE(pprof_as_folded(output_of(write_pprof, profile)) == folded);
}

TEST(Folded, JoinsOverloadsAndKeepsSeparatorsOutOfNames) {
  StackProfile profile;
  const auto root = profile.add_thread({1, "a;b\nc"});
  profile.add_stack(root, std::array{profile.add_frame({"T", "m", "()V"})}, 2);
  profile.add_stack(root, std::array{profile.add_frame({"T", "m", "(I)V"})}, 3);
  EXPECT_EQ(output_of(write_folded, profile), "a:b c;T.m 5\n");
}

TEST(Pprof, HoldsTheSameStacksAsFolded) {
  for (uint64_t seed = 0; seed < 5; ++seed) {
    StackProfile profile = random_tree(seed, 500, 20);
    if (seed % 2 == 1) profile.add_weight(5, 1, /*calls=*/3);
    EXPECT_EQ(pprof_as_folded(output_of(write_pprof, profile)), output_of(write_folded, profile));
  }
}

TEST(Html, NamesCannotEndTheirScriptElement) {
  const std::string name = "</script><!--{{profile}}";
  StackProfile profile({.title = name});
  profile.add_stack(profile.add_thread({1, name}), std::array{profile.add_frame({"", name})}, 1);
  const nlohmann::json data = data_of_page(profile);
  EXPECT_EQ(data["title"], name);
  EXPECT_EQ(data["threads"][0], name);
  EXPECT_EQ(data["frames"][0][0], name);
}

TEST(Html, ALargeProfileKeepsItsWidestBoxesUnderTheirParents) {
  const StackProfile profile = random_tree(1, kMaxHtmlBoxes + 5000, 1000);
  const nlohmann::json data = data_of_page(profile);
  EXPECT_EQ(data["omittedNodes"], 5000);
  std::vector<int64_t> room;
  for (const nlohmann::json& node : data["nodes"]) {
    room.push_back(node[2].get<int64_t>() - node[3].get<int64_t>());
    if (node[0] >= 0) room.at(node[0]) -= node[2].get<int64_t>();
  }
  EXPECT_EQ(room.size(), kMaxHtmlBoxes);
  EXPECT_EQ(std::ranges::min(room), 0);
}

TEST(TreeOrder, EachNodeFollowsItsParentAndItsHeavierSiblings) {
  const StackProfile profile = random_tree(2, 500, 5);
  const std::vector<uint64_t> weights = profile.inclusive_weights();
  std::vector<StackProfile::NodeId> path;
  std::vector<int> visits(profile.nodes().size());
  for (const auto [id, depth] : depth_first(profile, weights)) {
    ASSERT_LE(depth, path.size());
    EXPECT_EQ(profile.nodes()[id].parent, depth == 0 ? StackProfile::kNone : path[depth - 1]);
    EXPECT_TRUE(depth == path.size() || weights[path[depth]] >= weights[id]);
    path.resize(depth);
    path.push_back(id);
    ++visits[id];
  }
  EXPECT_THAT(visits, ::testing::Each(1));
}

}  // namespace
}  // namespace deoptcheck::profile
