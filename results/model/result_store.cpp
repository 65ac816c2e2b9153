#include "results/model/result_store.h"

#include "results/model/result_json.h"
#include "support/error.h"
#include "support/temp_chain.h"

namespace deoptcheck {

void ResultStore::put(size_t position, const RunResult& result) {
  const std::string text = to_json_text(result);
  if (extents_.size() <= position) extents_.resize(position + 1);
  extents_[position] = {spilled_ + recent_.size(), text.size()};
  recent_ += text;
  if (can_spill_ && recent_.size() > 8 * kMiB) spill();
}

void ResultStore::spill() {
  try {
    if (!file_) {
      TempFile created = create_temp_file(temp_chain(), "deoptcheck-", ".results");
      ::unlink(created.path.c_str());
      file_ = std::move(created.fd);
    }
    can_spill_ = write_all(file_.get(), recent_);
  } catch (const InputError&) {
    can_spill_ = false;
  }
  if (!can_spill_) return;
  spilled_ += recent_.size();
  recent_.clear();
}

void ResultStore::for_each_json(const std::function<void(std::string_view)>& visit) const {
  std::string text;
  for (const auto [start, length] : extents_) {
    if (length == 0) continue;
    if (start >= spilled_) {
      visit(std::string_view(recent_).substr(start - spilled_, length));
      continue;
    }
    text.resize(length);
    if (::pread(file_.get(), text.data(), length, static_cast<off_t>(start)) !=
        static_cast<ssize_t>(length)) {
      throw InputError("cannot read results back from the temp file: " + describe_errno(errno));
    }
    visit(text);
  }
}

void ResultStore::for_each(const std::function<void(const RunResult&)>& visit) const {
  for_each_json([&](std::string_view text) { visit(result_from_json_text(text)); });
}

}  // namespace deoptcheck
