#include "analyzer/driver/packing.h"

#include "analyzer/host/linking.h"

#include <nlohmann/json.hpp>

#include <ranges>

// Binding all of a struct's members at once means that a new one cannot be forgotten here.
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wc++26-extensions"

namespace smemlint::driver {
namespace {

template <class Type, class = void> struct Packer;
using Packed =
    nlohmann::basic_json<std::map, std::vector, std::string, bool, int64_t, uint64_t, double, std::allocator, Packer>;

// NOLINTBEGIN(readability-identifier-naming): the library chooses these names.
template <class Type, class> struct Packer : nlohmann::adl_serializer<Type> {};

template <class Type>
  requires(std::is_aggregate_v<Type> && !std::ranges::range<Type>)
struct Packer<Type> {
  static void to_json(Packed& packed, const Type& value) {
    const auto& [... members] = value;
    packed = Packed::array();
    (packed.emplace_back(members), ...);
  }
  static void from_json(const Packed& packed, Type& value) {
    auto& [... members] = value;
    size_t next = 0;
    ((members = packed.at(next++).template get<std::remove_cvref_t<decltype(members)>>()), ...);
  }
};

template <class Type> struct Packer<std::optional<Type>> {
  static void to_json(Packed& packed, const std::optional<Type>& value) {
    if (value) packed = *value;
  }
  static void from_json(const Packed& packed, std::optional<Type>& value) {
    if (!packed.is_null()) value = packed.get<Type>();
  }
};

template <class Key, class Value> struct Packer<std::multimap<Key, Value>> {
  using Entries = std::vector<std::pair<Key, Value>>;

  static void to_json(Packed& packed, const std::multimap<Key, Value>& map) {
    packed = Entries(map.begin(), map.end());
  }
  static void from_json(const Packed& packed, std::multimap<Key, Value>& map) {
    const auto entries = packed.get<Entries>();
    map = {entries.begin(), entries.end()};
  }
};

/// A double would round an integer of 64 bits.
template <> struct Packer<Number> {
  static void to_json(Packed& packed, Number value) { packed = fmt::format("{:a}", value); }
  static void from_json(const Packed& packed, Number& value) {
    value = std::strtold(packed.get_ref<const std::string&>().c_str(), nullptr);
  }
};

template <> struct Packer<SourceIndex> {
  static void to_json(Packed& packed, const SourceIndex& index) { packed = index.tables(); }
  static void from_json(const Packed& packed, SourceIndex& index) {
    index = SourceIndex(packed.get<SourceIndex::Tables>());
  }
};

template <> struct Packer<Launches> {
  static void to_json(Packed& /*packed*/, const Launches& /*launches*/) {}
  static void from_json(const Packed& /*packed*/, Launches& /*launches*/) {}
};
// NOLINTEND(readability-identifier-naming)

std::string bytesOf(const Packed& packed) {
  std::string bytes;
  Packed::to_cbor(packed, bytes);
  return bytes;
}

} // namespace

std::string pack(const Reparse& request) { return bytesOf(request); }
Reparse unpackReparse(const std::string& bytes) { return Packed::from_cbor(bytes).get<Reparse>(); }

std::string pack(const StoredPreamble& stored) { return bytesOf(stored); }
StoredPreamble unpackPreamble(const std::string& bytes) { return Packed::from_cbor(bytes).get<StoredPreamble>(); }

std::string pack(const cuda::ParsedFile& file) {
  return [](const auto& whole) {
    const auto& [context, device, host, ... plain] = whole;
    Packed packed = Packed::array();
    for (const llvm::Module* module : {device.get(), host.get()})
      packed.emplace_back(module ? host::bitcodeOf(*module) : "");
    (packed.emplace_back(plain), ...);
    return bytesOf(packed);
  }(file);
}

cuda::ParsedFile unpackParsedFile(const std::string& bytes) {
  cuda::ParsedFile file;
  [packed = Packed::from_cbor(bytes)](auto& whole) {
    auto& [context, device, host, ... plain] = whole;
    context = std::make_unique<llvm::LLVMContext>();
    context->setDiscardValueNames(true);
    size_t next = 0;
    for (auto* module : {&device, &host})
      *module = host::moduleIn(packed.at(next++).get_ref<const std::string&>(), *context);
    ((plain = packed.at(next++).get<std::remove_cvref_t<decltype(plain)>>()), ...);
  }(file);
  return file;
}

} // namespace smemlint::driver

#pragma clang diagnostic pop
