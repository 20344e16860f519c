// The worker over a real sshd, which the test starts on loopback.
#include <netinet/in.h>
#include <pwd.h>
#include <sys/socket.h>

#include <thread>

#include "sim/os/descriptor.h"
#include "tests/support/support.h"

namespace warploom::test {
namespace {

int free_port() {
  const os::Descriptor probe(::socket(AF_INET, SOCK_STREAM, 0));
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof(address);
  REQUIRE(::bind(probe.get(), reinterpret_cast<sockaddr*>(&address), size) == 0);
  ::getsockname(probe.get(), reinterpret_cast<sockaddr*>(&address), &size);
  return ntohs(address.sin_port);
}

std::string write_script(const os::Path& path, const std::string& line) {
  os::write_file(path, "#!/bin/sh\n" + line + "\n");
  permissions(path, std::filesystem::perms::owner_all);
  return path;
}

}  // namespace

TEST_CASE("A worker is reached over ssh, and a lost link or another version is a clear error") {
  if (!exists(os::Path("/usr/sbin/sshd"))) SKIP("this machine has no sshd");
  const os::ScratchFolder scratch;
  const std::string folder = scratch.path();
  const int port = free_port();
  REQUIRE(os::Process({"ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder + "/key"}, {}).wait().status == 0);
  os::write_file(folder + "/config", fmt::format("ListenAddress 127.0.0.1:{1}\nHostKey {0}/key\nAuthorizedKeysFile "
                                                 "{0}/key.pub\nStrictModes no\nUsePAM yes\nPidFile {0}/pid\n",
                                                 folder, port));
  const os::Process server({"/usr/sbin/sshd", "-D", "-e", "-f", folder + "/config"}, {});
  for (int tries = 0; tries < 200 && !exists(scratch.path() / "pid"); ++tries)
    std::this_thread::sleep_for(std::chrono::milliseconds(25));
  const std::string ssh =
      write_script(folder + "/ssh", fmt::format("exec ssh -F none -p {1} -i {0}/key -o StrictHostKeyChecking=no -o "
                                                "UserKnownHostsFile={0}/known -o LogLevel=error \"$@\"",
                                                folder, port));
  const auto measure_with = [&](const std::string& worker) {
    const auto ending = warploom({"run", in_tests("reference/cases/vec_add_1000.toml"), "--gpu", "--device", "999",
                                  "--remote", fmt::format("{}@127.0.0.1", ::getpwuid(::getuid())->pw_name)},
                                 {"WARPLOOM_SSH=" + ssh, "WARPLOOM_WORKER=" + worker});
    CHECK(ending.status == 3);
    CHECK_THAT(ending.output, ContainsSubstring("Simulated"));
    return ending.errors;
  };
  const auto greeting = [&](const char* version) {
    os::write_file(folder + "/greeting", os::Parcel{{"version", version}}.pack());
    return write_script(folder + "/worker", "cat " + folder + "/greeting");
  };
  // Only the real worker, at the far end, can say what it found there.
  CHECK_THAT(measure_with(os::program_folder() / "warploom-worker"), ContainsSubstring("no NVIDIA driver") ||
                                                                         ContainsSubstring("cuInit") ||
                                                                         ContainsSubstring("no GPU with that number"));
  CHECK_THAT(measure_with(greeting("0")), ContainsSubstring("speaks version 0"));
  CHECK_THAT(measure_with(greeting(gpu::kProtocolVersion)), ContainsSubstring("was lost"));
  CHECK_THAT(measure_with("/no/such/worker"), ContainsSubstring("could not be started"));
}

}  // namespace warploom::test
