#!/bin/sh
# Gives a solver that is called as `PROGRAM problem.cnf answer.txt` the manners of the SAT Competition.
# Usage: relmodel check model.rm --solver "solvers/minisat.sh PROGRAM [OPTION...]"

for problem; do :; done
answer="$problem.answer"  # relmodel removes the folder that the problem is in
"$@" "$answer" >&2
status=$?

case $status in
10) echo "s SATISFIABLE"; sed -n '/^[-0-9 ]/s/^/v /p' "$answer" ;;
20) echo "s UNSATISFIABLE" ;;
esac
exit $status
