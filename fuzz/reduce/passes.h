#pragma once

#include <span>

#include "fuzz/source/edit.h"

namespace deoptcheck::fuzz {

// One way to make a program smaller. It proposes changes, the most promising first, and leaves it
// to javac and the VM to say which of them hold.
using Pass = std::vector<Change> (*)(const Outline&);

std::vector<Change> remove_comments(const Outline& outline);
std::vector<Change> remove_unused_members(const Outline& outline);
std::vector<Change> remove_statements(const Outline& outline);
std::vector<Change> unwrap_statements(const Outline& outline);
std::vector<Change> simplify_values(const Outline& outline);
std::vector<Change> remove_parameters(const Outline& outline);
std::vector<Change> remove_assembly_lines(const Outline& outline);

// In the order in which to run them.
std::span<const Pass> all_passes();

}  // namespace deoptcheck::fuzz
