#include "storage/system/file_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <system_error>

namespace benchwarmer {

FileLock::FileLock(const std::filesystem::path& file, const std::function<void()>& onBusy)
    : file_(open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0644)) {
  if (file_.descriptor >= 0) {
    if (flock(file_.descriptor, LOCK_EX | LOCK_NB) == 0) return;
    if (errno == EWOULDBLOCK) onBusy();
    if (flock(file_.descriptor, LOCK_EX) == 0) return;
  }
  throw std::system_error(errno, std::generic_category(), "cannot lock " + file.string());
}

}  // namespace benchwarmer
