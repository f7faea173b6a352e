// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The ways that programs hold OpenMP's locks, with many lanes of a warp at
// each.
//
// RUN: %cxx -O0 %s -o %t && %passes-on-device %t
// RUN: %cxx -O2 %s -o %t && env GPUSIM_WEAK_MEMORY=1 %passes-on-device %t
// RUN: %fails %run -- %t twice 2>&1 | FileCheck %s
// CHECK: deadlock: a thread waits for an OpenMP lock that it holds

#include "check.h"

#include <omp.h>

enum { Trips = 100, Accounts = 3 };

#pragma omp declare target
struct Account {
  omp_lock_t lock;
  omp_nest_lock_t nestable;
  int balance;
};

class Guard {
public:
  NOINLINE explicit Guard(omp_lock_t &lock) : lock(lock) {
    omp_set_lock(&lock);
  }
  NOINLINE ~Guard() { omp_unset_lock(&lock); }

private:
  omp_lock_t &lock;
};

static void withGuard(Account *accounts, int trip) {
  Account &account = accounts[trip % Accounts];
  Guard guard(account.lock);
  account.balance++;
}

static void withTwoLocks(Account *accounts, int trip) {
  Account &from = accounts[trip % Accounts];
  Account &to = accounts[(trip + 1) % Accounts];
  if (&from < &to) {
    omp_set_lock(&from.lock);
    omp_set_lock(&to.lock);
  } else {
    omp_set_lock(&to.lock);
    omp_set_lock(&from.lock);
  }
  from.balance -= trip;
  to.balance += trip + 1;
  omp_unset_lock(&from.lock);
  omp_unset_lock(&to.lock);
}

static void withEarlyExits(Account *accounts, int trip) {
  for (int round = 0;; round++) {
    omp_set_lock(&accounts->lock);
    if (round == trip % 3) {
      accounts->balance++;
      omp_unset_lock(&accounts->lock);
      return;
    }
    omp_unset_lock(&accounts->lock);
  }
}

static void withTests(Account *accounts, int) {
  while (!omp_test_lock(&accounts->lock)) {
  }
  accounts->balance++;
  omp_unset_lock(&accounts->lock);
}

static void withKeptTests(Account *accounts, int) {
  for (;;) {
    bool isTaken = omp_test_lock(&accounts->lock);
    if (isTaken)
      break;
  }
  accounts->balance++;
  omp_unset_lock(&accounts->lock);
}

static void withFlag(Account *accounts, int) {
  int depth = 0;
  while (!depth)
    depth = omp_test_nest_lock(&accounts->nestable);
  accounts->balance++;
  omp_unset_nest_lock(&accounts->nestable);
}

static void withConditions(Account *accounts, int trip) {
  Account &account = accounts[trip % 2];
  if (trip % 2)
    omp_set_lock(&account.lock);
  else
    omp_set_nest_lock(&account.nestable);
  if (trip % 3)
    omp_set_lock(&accounts[2].lock);
  account.balance++;
  if (trip % 3)
    omp_unset_lock(&accounts[2].lock);
  if (trip % 2)
    omp_unset_lock(&account.lock);
  else
    omp_unset_nest_lock(&account.nestable);
}

static void withNesting(Account *accounts, int) {
  omp_set_nest_lock(&accounts->nestable);
  omp_set_nest_lock(&accounts->nestable);
  if (int depth = omp_test_nest_lock(&accounts->nestable)) {
    accounts->balance += depth == 3;
    omp_unset_nest_lock(&accounts->nestable);
  }
  omp_unset_nest_lock(&accounts->nestable);
  omp_unset_nest_lock(&accounts->nestable);
}

static void withCritical(Account *accounts, int trip) {
  if (trip % 2) {
#pragma omp critical(outer) hint(omp_sync_hint_contended)
    {
#pragma omp critical(inner)
      accounts->balance += 2;
    }
  }
}

static void twice(Account *accounts, int) {
  omp_set_lock(&accounts->lock);
  omp_set_lock(&accounts->lock);
}
#pragma omp end declare target

/// Gives the sum of the balances.
template <void Trip(Account *, int)>
int run() {
  int sum = 0;
#pragma omp target map(sum)
  {
    Account accounts[Accounts];
    for (Account &account : accounts) {
      omp_init_lock(&account.lock);
      omp_init_nest_lock(&account.nestable);
      account.balance = 0;
    }
#pragma omp parallel for num_threads(128)
    for (int trip = 0; trip < Trips; trip++)
      Trip(accounts, trip);
    for (Account &account : accounts) {
      omp_destroy_lock(&account.lock);
      omp_destroy_nest_lock(&account.nestable);
      sum += account.balance;
    }
  }
  return sum;
}

/// Each thread has a lock of its own, which it holds across a barrier.
static int countHeldLocks() {
  int held = 0;
#pragma omp target map(held)
  {
    omp_lock_t locks[64];
#pragma omp parallel num_threads(64)
    {
      int thread = omp_get_thread_num();
      omp_init_lock(&locks[thread]);
      omp_set_lock(&locks[thread]);
#pragma omp barrier
      int isFree = omp_test_lock(&locks[63 - thread]);
#pragma omp atomic
      held += !isFree;
#pragma omp barrier
      omp_unset_lock(&locks[thread]);
    }
  }
  return held;
}

static int countBetweenBarriers() {
  Account account{};
#pragma omp target map(account)
  {
    omp_init_nest_lock(&account.nestable);
#pragma omp parallel num_threads(64)
    for (int round = 0; round < 3; round++) {
      for (int depth = 0; !depth;)
        depth = omp_test_nest_lock(&account.nestable);
      // The sum is right only if no thread is a round ahead.
      account.balance += account.balance / 64 == round;
      omp_unset_nest_lock(&account.nestable);
#pragma omp barrier
    }
  }
  return account.balance;
}

int main(int argc, char **) {
  if (argc > 1)
    return run<twice>();
  EXPECT(run<withGuard>() == Trips);
  EXPECT(run<withTwoLocks>() == Trips);
  EXPECT(run<withEarlyExits>() == Trips);
  EXPECT(run<withTests>() == Trips);
  EXPECT(run<withKeptTests>() == Trips);
  EXPECT(run<withFlag>() == Trips);
  EXPECT(run<withConditions>() == Trips);
  EXPECT(run<withNesting>() == Trips);
  EXPECT(run<withCritical>() == Trips);
  EXPECT(countHeldLocks() == 64);
  EXPECT(countBetweenBarriers() == 3 * 64);
  puts("ok");
}
