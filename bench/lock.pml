/* specs/time/counter_locked.rm in Promela, one d_step for each event. With LOCK 0 it is counter_unlocked.rm. */

bool held;
byte inside, done, value;

active [N] proctype worker() {
  byte copy;
  d_step { !(LOCK && held) -> held = true; inside++ }
  d_step { copy = value }
  d_step { value = copy + 1 }
  d_step { held = false; inside--; done++ }
}

ltl OneAtATime { [] (inside <= 1) }
ltl NoLostUpdate { [] (done == N -> value == N) }
