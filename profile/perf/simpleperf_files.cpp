#include "profile/perf/simpleperf_files.h"

#include <protozero/pbf_reader.hpp>

namespace deoptcheck::profile::perf {
namespace {

DeviceFile::Kind device_file_kind(uint64_t number) {
  return static_cast<DeviceFile::Kind>(
      std::min(number, static_cast<uint64_t>(DeviceFile::Kind::kUnknown)));
}

void set_offset(DeviceFile& file, uint64_t offset) {
  if (offset != UINT64_MAX) file.offset_of_lowest_address = offset;
}

constexpr uint32_t number_field(uint32_t tag) {
  return protozero::tag_and_type(tag, protozero::pbf_wire_type::varint);
}

constexpr uint32_t bytes_field(uint32_t tag) {
  return protozero::tag_and_type(tag, protozero::pbf_wire_type::length_delimited);
}

NamedRange read_protobuf_symbol(protozero::pbf_reader message) {
  NamedRange symbol;
  while (message.next()) {
    switch (message.tag_and_type()) {
      case number_field(1):
        symbol.start = message.get_uint64();
        break;
      case number_field(2):
        symbol.size = message.get_uint32();
        break;
      case bytes_field(3): {
        const protozero::data_view name = message.get_view();
        symbol.name = {name.data(), name.size()};
        break;
      }
      default:
        message.skip();
    }
  }
  return symbol;
}

uint64_t read_protobuf_offset(protozero::pbf_reader message) {
  return message.next(1, protozero::pbf_wire_type::varint) ? message.get_uint64() : 0;
}

// The message FileFeature of simpleperf's record_file.proto.
void read_protobuf_file(protozero::pbf_reader message, Metadata& metadata) {
  std::string path;
  DeviceFile file;
  while (message.next()) {
    switch (message.tag_and_type()) {
      case bytes_field(1):
        path = message.get_string();
        break;
      case number_field(2):
        file.kind = device_file_kind(message.get_uint32());
        break;
      case number_field(3):
        file.lowest_address = message.get_uint64();
        break;
      case bytes_field(4):
        file.symbols.push_back(read_protobuf_symbol(message.get_message()));
        break;
      case bytes_field(6):  // for an ELF file
      case bytes_field(7):  // for a kernel module
        set_offset(file, read_protobuf_offset(message.get_message()));
        break;
      default:
        message.skip();
    }
  }
  metadata.device_files[path] = std::move(file);
}

}  // namespace

void read_packed_device_files(Cursor section, Metadata& metadata) {
  while (!section.at_end()) {
    Cursor entry = section.part(section.u32());
    DeviceFile& file = metadata.device_files[std::string(entry.c_string())];
    file.kind = device_file_kind(entry.u32());
    file.lowest_address = entry.u64();
    for (uint32_t left = entry.u32(); left > 0; --left) {
      file.symbols.push_back({entry.u64(), entry.u32(), entry.c_string()});
    }
    const bool may_have_offset =
        file.kind == DeviceFile::Kind::kElf || file.kind == DeviceFile::Kind::kKernelModule;
    if (may_have_offset && !entry.at_end()) set_offset(file, entry.u64());
  }
}

void read_protobuf_device_files(Cursor section, Metadata& metadata) {
  while (!section.at_end()) {
    const Cursor entry = section.part(section.u32());
    try {
      read_protobuf_file({entry.rest().data(), entry.rest().size()}, metadata);
    } catch (const protozero::exception& error) {
      entry.fail(fmt::format("a file's symbols cannot be read ({})", error.what()));
    }
  }
}

}  // namespace deoptcheck::profile::perf
