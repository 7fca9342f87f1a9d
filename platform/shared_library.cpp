#include "platform/shared_library.hpp"

#include "platform/error.hpp"
#include "platform/files.hpp"

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

namespace samestep {

void* function_in_library(const std::filesystem::path& file, const char* name) {
  // A bare name would be looked for among the system's libraries.
  const std::filesystem::path path = std::filesystem::absolute(file);
#ifdef _WIN32
  HMODULE library = LoadLibraryExW(path.c_str(), nullptr, LOAD_WITH_ALTERED_SEARCH_PATH);
  if (library == nullptr) {
    throw Error(to_utf8(file) + ": cannot load: " + std::system_category().message(static_cast<int>(GetLastError())));
  }
  void* function = reinterpret_cast<void*>(GetProcAddress(library, name));
#else
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw Error(std::string("cannot load ") + dlerror());
  void* function = dlsym(library, name);
#endif
  if (function == nullptr) throw Error(to_utf8(file) + " does not export " + name);
  return function;
}

}  // namespace samestep
