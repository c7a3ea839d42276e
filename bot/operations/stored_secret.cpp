#include "bot/operations/stored_secret.hpp"

#include "analysis/support/text.hpp"
#include "storage/system/digest.hpp"
#include "storage/system/files.hpp"

namespace benchwarmer {

std::string storedSecret(const fs::path& file) {
  std::string secret = fs::exists(file) ? std::string(trim(readFile(file))) : "";
  if (secret.empty()) {
    secret = randomToken();
    writeFileDurably(file, secret + "\n", 0600);
  }
  return secret;
}

}  // namespace benchwarmer
