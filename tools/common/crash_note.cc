#include "tools/common/crash_note.h"

#include <unistd.h>

#include <csignal>
#include <cstring>
#include <string_view>

namespace xla_lite {
namespace {

constexpr int kSignals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
constexpr uintptr_t kFirstPage = 4096;

char note_text[1024];
struct sigaction earlier_actions[NSIG];

void Write(const char* text) {
  [[maybe_unused]] const ssize_t written =
      write(STDERR_FILENO, text, std::strlen(text));
}

void Report(int signal, siginfo_t* info, void*) {
  Write(note_text);
  if (signal == SIGSEGV &&
      reinterpret_cast<uintptr_t>(info->si_addr) < kFirstPage) {
    Write(": it used a null pointer\n");
  } else if (signal == SIGSEGV || signal == SIGBUS) {
    Write(
        ": it used memory that is not there, such as an operand past the "
        "last\n");
  } else {
    Write(signal == SIGFPE ? ": it divided by zero\n" : ": it aborted\n");
  }
  // The fault happens again on return, and abort raises its signal again.
  sigaction(signal, &earlier_actions[signal], nullptr);
}

bool Install() {
  struct sigaction action = {};
  action.sa_sigaction = Report;
  action.sa_flags = SA_SIGINFO;
  for (const int signal : kSignals)
    sigaction(signal, &action, &earlier_actions[signal]);
  return true;
}

}  // namespace

void SetCrashNote(std::string_view note) {
  note_text[note.copy(note_text, sizeof(note_text) - 1)] = '\0';
  [[maybe_unused]] static const bool is_installed = Install();
}

}  // namespace xla_lite
