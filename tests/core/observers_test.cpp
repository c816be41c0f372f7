#include "tests/core/programs.h"

namespace smemlint::observe {
namespace {

TEST_CASE("races: only a barrier that both threads wait at orders them") {
  const RunResult bare = runOf(exchangeWith(32, ""));
  REQUIRE_FALSE(bare.races.empty());
  const Race& race = bare.races.front();
  CHECK((race.first.thread ^ race.second.thread) == 32);
  CHECK(race.missing == Missing::BlockBarrier);

  CHECK(runOf(exchangeWith(32, "barrier.sync")).races.empty());
  CHECK_FALSE(runOf(exchangeWith(32, "barrier.arrive 1 64")).races.empty());
  CHECK_FALSE(runOf(exchangeWith(32, "warp_barrier 0xffffffff")).races.empty());
  CHECK(runOf(exchangeWith(1, "warp_barrier 0xffffffff")).races.empty());
  CHECK_FALSE(runOf(exchangeWith(1, "")).races.empty());
}

TEST_CASE("races: lanes that share a word race unless each of them is ordered") {
  const auto racesWith = [](const std::string& lanes) {
    return runOf("%2 = index @0 %1 4\nstore %2 array=0\n%3 = shl 1 %1\n%4 = and %3 " + lanes + "\n%5 = select %4 " +
                     lanes + " %3\nwarp_barrier %5\nload @0 array=0",
                 blockOf(32))
        .races;
  };
  CHECK(racesWith("0xffffffff").empty());
  const std::vector<Race> races = racesWith("0xffefffff");
  REQUIRE(races.size() == 1);
  CHECK(races.front().second.thread == 20);
}

TEST_CASE("paths: a run that seeks no faults goes the same way") {
  const RunResult checked = runOf(exchangeWith(32, ""));
  const RunResult unchecked = runOf(exchangeWith(32, ""), blockOf(64), Purpose::Paths);
  CHECK(unchecked.races.empty());
  CHECK(unchecked.visits == checked.visits);
  CHECK(unchecked.steps == checked.steps);
}

TEST_CASE("races: a copy is under way until it is waited for") {
  const std::string copy = "%2 = index @0 %1 4\nasync_copy %2 0 4 4 array=0\ncommit.copy\n";
  const RunResult early = runOf(copy + "barrier.sync\nload %2 array=0");
  REQUIRE(early.races.size() == 1);
  CHECK(early.races.front().missing == Missing::CopyWait);
  CHECK(runOf(copy + "wait.copy 0\nload %2 array=0").races.empty());
}

TEST_CASE("bounds: the first thread that leaves the array is the witness") {
  const std::string store = "%2 = index @0 %1 4 900\nstore %2 array=0";
  CHECK(runOf(store, blockOf(31)).badAccesses.empty());
  const RunResult result = runOf(store);
  REQUIRE(result.badAccesses.size() == 1);
  CHECK(result.badAccesses.front().kind == BadAccess::Kind::OutOfBounds);
  CHECK(result.badAccesses.front().step.thread == 31);
  CHECK(result.overruns.at(1).count == 33);
}

TEST_CASE("bounds: a wide access needs its alignment") {
  CHECK(runOf("load @0+16 array=0 bytes=16").badAccesses.empty());
  const RunResult result = runOf("load @0+8 array=0 bytes=16");
  REQUIRE(result.badAccesses.size() == 1);
  CHECK(result.badAccesses.front().kind == BadAccess::Kind::Misaligned);
}

TEST_CASE("unwritten: a value that nothing wrote is reported when it is used") {
  const std::string load = "load @0 array=0 parts=%2:32\n";
  const std::string use = "store 0x10000000000 space=not_shared global parts=%2:32";
  CHECK(runOf(load).readsUnwritten);
  CHECK_FALSE(runOf("store @0 array=0\n" + load, blockOf(1)).readsUnwritten);
  CHECK(runOf(load, blockOf(1), Purpose::Values).badAccesses.empty());
  const RunResult used = runOf(load + use, blockOf(1), Purpose::Values);
  REQUIRE(used.badAccesses.size() == 1);
  CHECK(used.badAccesses.front().kind == BadAccess::Kind::Uninitialized);
}

TEST_CASE("bank cost: words in one bank take a wavefront each") {
  const auto costOf = [](unsigned stride) {
    return runOf("%2 = index @0 %1 " + std::to_string(stride) + "\nload %2 array=0", blockOf(32), Purpose::Cost)
        .costs.at(1)
        .wavefronts.taken;
  };
  CHECK(costOf(0) == 1);
  CHECK(costOf(4) == 1);
  CHECK(costOf(12) == 1);
  CHECK(costOf(32) == 8);
}

TEST_CASE("barriers: threads that leave, or never come, are named") {
  const RunResult left = runOf("%2 = ult %1 32\nbranch %2\nto in join=out\nto out join=out\n"
                               "in:\nbarrier.sync\njump\nto out\nout:");
  REQUIRE(left.barrierFaults.size() == 1);
  CHECK(left.barrierFaults.front().kind == BarrierFault::Kind::OthersExited);

  const RunResult stuck = runOf("barrier.sync 1 96");
  REQUIRE(stuck.barrierFaults.size() == 1);
  CHECK(stuck.barrierFaults.front().detail == "64 of the 96 threads that barrier 1 counts arrive");
}

TEST_CASE("operands: what the PTX ISA rules out is a fault, which knows whether it was sampled") {
  const auto illegalUseIn = [](const std::string& text, const simulate::Sample& sample = blockOf(64)) {
    const RunResult result = runOf(text, sample);
    const auto found = std::ranges::find(result.barrierFaults, BarrierFault::Kind::Illegal, &BarrierFault::kind);
    return found == result.barrierFaults.end() ? std::nullopt : std::optional(*found);
  };
  CHECK_FALSE(illegalUseIn("barrier.sync 15 64\nmbarrier_init @0 1048575 array=0 bytes=8"));
  CHECK(illegalUseIn("barrier.sync 16 64").value().detail == "names barrier 16, and a block has barriers 0 to 15");
  CHECK(illegalUseIn("barrier.sync 16 64").value().evidence.address == 0);
  CHECK(illegalUseIn("barrier.arrive 1 0"));
  CHECK(illegalUseIn("barrier.sync 1 48"));
  CHECK(illegalUseIn("mbarrier_init @0 0 array=0 bytes=8"));
  CHECK(illegalUseIn("mbarrier_init @0 1048576 array=0 bytes=8"));
  simulate::Sample sample = blockOf(64);
  sample.arguments = {{256, unknown::argument(0)}};
  CHECK(illegalUseIn("%2 = argument 0\nbarrier.sync %2 64", sample).value().evidence.address == unknown::argument(0));
}

TEST_CASE("coverage: an arm that is not taken has a distance") {
  simulate::Sample sample = blockOf(32);
  sample.arguments = {{10, unknown::argument(0)}};
  const RunResult result = runOf("%2 = argument 0\n%3 = eq %2 17\nbranch %3\nto in join=out\nto out join=out\n"
                                 "in:\nload @0 array=0\njump\nto out\nout:",
                                 sample);
  CHECK(result.visits[2] == 0);
  CHECK_FALSE(result.edgesTaken[0]);
  CHECK(result.edgesTaken[1]);
  CHECK(result.approaches[0].distance == 7);
  CHECK(result.approaches[0].unknowns == unknown::argument(0));
}

TEST_CASE("digest: it follows the values that are read, and not where they lie") {
  const auto digestOf = [](int storeStride, int loadStride) {
    return runOf("%2 = index @0 %1 " + std::to_string(storeStride) + "\nstore %2 array=0 parts=%1:32:0:integer\n" +
                     "%3 = index @0 %1 " + std::to_string(loadStride) + "\nload %3 array=0 parts=%4:32:0:integer",
                 blockOf(32), Purpose::Digest)
        .digest;
  };
  CHECK(digestOf(4, 4).agreesWith(digestOf(8, 8)));
  CHECK_FALSE(digestOf(4, 4).agreesWith(digestOf(8, 4)));
}

TEST_CASE("tensor copies: the mbarrier and the array's end bound the size") {
  const RunResult result = runOf(R"(
      mbarrier_init @0 1 array=0 bytes=8
      %2 = mbarrier_arrive.arrive @0 1 16 array=0 bytes=8
      bulk_write @0+512 0 @0 0 tensor array=0
      %2 = mbarrier_arrive.arrive @0 1 0 array=0 bytes=8)",
                                 blockOf(1));
  CHECK(result.tensorCopies.at(3).room == 512);
  CHECK(result.tensorCopies.at(3).phaseBytes == 16);
}

} // namespace
} // namespace smemlint::observe
