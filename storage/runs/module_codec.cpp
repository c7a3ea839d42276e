#include "storage/runs/module_codec.hpp"

#include <bit>
#include <cmath>
#include <stdexcept>

namespace benchwarmer {
namespace {

// These name every field once, for both directions, and stop compiling when the model gains one.
// To change them is to change the index's format, which takes a migration that empties it.
template <typename Coder, typename ImportType>
void codeImport(Coder& code, ImportType& import) {
  auto& [name, isPublic, isMeta, importsAll, line] = import;
  code(name, isPublic, isMeta, importsAll, line);
}

template <typename Coder, typename DeclarationType>
void codeDeclaration(Coder& code, DeclarationType& declaration) {
  auto& [name, line, heartbeats, seconds, estimated, kernel, largestTask, limit, kind, text,
         statement, tokens, isPrivate, hasSorry, helperOf, helperOfModule, endLine] = declaration;
  code(name, line, heartbeats, seconds, estimated, kernel, largestTask, limit, kind, text,
       statement, tokens, isPrivate, hasSorry, helperOf, helperOfModule, endLine);
}

template <typename Coder, typename ModuleType>
void codeModule(Coder& code, ModuleType& module) {
  code(module.name, module.path, module.sourceHash, module.error);
  for (const MetricRow& row : kMetrics) code(module[row.metric]);
  code(module.usesModuleSystem, module.imports, module.categorySeconds, module.declarations,
       module.linterHeartbeats, module.kind, module.tokens);
}

// A number begins with one of these, or else is its thousandths plus kFirstThousandths.
enum NumberTag : uint64_t { kAbsent, kRawBits, kUsualLimit, kFirstThousandths };

class ModuleEncoder {
 public:
  template <typename... Fields>
  void operator()(const Fields&... fields) {
    (put(fields), ...);
  }

  std::string bytes;

 private:
  void putVarint(uint64_t value) {
    for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
    bytes += static_cast<char>(value);
  }

  void put(bool flag) { putVarint(flag ? 1 : 0); }
  void put(int64_t number) { putVarint(static_cast<uint64_t>(number)); }
  void put(DeclarationKind kind) { put(static_cast<int>(kind)); }
  void put(StepKind kind) { put(static_cast<int>(kind)); }
  void put(int number) { putVarint(static_cast<unsigned>(number)); }
  void put(const std::optional<double>& number) { number ? put(*number) : putVarint(kAbsent); }
  void put(const Import& import) { codeImport(*this, import); }
  void put(const Declaration& declaration) { codeDeclaration(*this, declaration); }

  void put(double number) {
    if (number == kDefaultMaxHeartbeats) return putVarint(kUsualLimit);
    const double thousandths = std::round(number * 1000);
    if (thousandths >= 0 && thousandths < 1e15 && thousandths / 1000 == number) {
      return putVarint(static_cast<uint64_t>(thousandths) + kFirstThousandths);
    }
    putVarint(kRawBits);
    putVarint(std::bit_cast<uint64_t>(number));
  }

  // Neighbouring names share a namespace, so only what differs from the last text is written.
  void put(const std::string& text) {
    const size_t shared =
        std::mismatch(text.begin(), text.end(), last_.begin(), last_.end()).first - text.begin();
    putVarint(shared);
    putVarint(text.size() - shared);
    bytes.append(text, shared);
    last_ = text;
  }

  void put(const std::map<std::string, double>& entries) {
    putVarint(entries.size());
    for (const auto& [name, number] : entries) (*this)(name, number);
  }

  template <typename Item>
  void put(const std::vector<Item>& items) {
    putVarint(items.size());
    for (const Item& item : items) put(item);
  }

  void put(const SharedList<Declaration>& declarations) { put(declarations.items()); }

  std::string_view last_;
};

class ModuleDecoder {
 public:
  explicit ModuleDecoder(std::string_view bytes) : bytes_(bytes) {}

  template <typename... Fields>
  void operator()(Fields&... fields) {
    (take(fields), ...);
  }

 private:
  static void require(bool sound) {
    if (!sound) throw std::runtime_error("the index is damaged: run `benchwarmer-server reindex`");
  }

  uint64_t takeVarint() {
    uint64_t value = 0;
    for (int shift = 0;; shift += 7) {
      require(!bytes_.empty() && shift < 64);
      const auto byte = static_cast<unsigned char>(bytes_.front());
      bytes_.remove_prefix(1);
      value |= uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return value;
    }
  }

  size_t takeCount() {
    const uint64_t count = takeVarint();
    require(count <= bytes_.size());
    return count;
  }

  std::optional<double> takeNumber() {
    const uint64_t tag = takeVarint();
    if (tag >= kFirstThousandths) return static_cast<double>(tag - kFirstThousandths) / 1000;
    if (tag == kUsualLimit) return kDefaultMaxHeartbeats;
    if (tag == kRawBits) return std::bit_cast<double>(takeVarint());
    return std::nullopt;
  }

  void take(bool& flag) { flag = takeVarint() != 0; }
  void take(int64_t& number) { number = static_cast<int64_t>(takeVarint()); }
  void take(DeclarationKind& kind) { kind = static_cast<DeclarationKind>(takeVarint()); }
  void take(StepKind& kind) { kind = static_cast<StepKind>(takeVarint()); }
  void take(int& number) { number = static_cast<int>(takeVarint()); }
  void take(double& number) { number = takeNumber().value_or(0); }
  void take(std::optional<double>& number) { number = takeNumber(); }
  void take(Import& import) { codeImport(*this, import); }
  void take(Declaration& declaration) { codeDeclaration(*this, declaration); }

  void take(SharedList<Declaration>& declarations) { take(declarations.edit()); }

  void take(std::string& text) {
    const uint64_t shared = takeVarint();
    const size_t fresh = takeCount();
    require(shared <= last_.size());
    last_.resize(shared);
    text = last_.append(bytes_.substr(0, fresh));
    bytes_.remove_prefix(fresh);
  }

  void take(std::map<std::string, double>& entries) {
    std::string name;
    for (size_t left = takeCount(); left > 0; --left) {
      take(name);
      take(entries[name]);
    }
  }

  template <typename Item>
  void take(std::vector<Item>& items) {
    items.resize(takeCount());
    for (Item& item : items) take(item);
  }

  std::string_view bytes_;
  std::string last_;
};

}  // namespace

std::string encodeModule(const Module& module) {
  ModuleEncoder encoder;
  codeModule(encoder, module);
  return std::move(encoder.bytes);
}

Module decodeModule(std::string_view bytes) {
  Module module;
  ModuleDecoder decoder(bytes);
  codeModule(decoder, module);
  return module;
}

}  // namespace benchwarmer
