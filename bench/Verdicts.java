// Answers for many models from one JVM. For each path on standard input it prints one line: what Alloy
// says of each command, separated by tabs, or REFUSED and the reason if the whole file is refused.

import edu.mit.csail.sdg.alloy4.A4Reporter;
import edu.mit.csail.sdg.alloy4.ErrorFatal;
import edu.mit.csail.sdg.alloy4.Err;
import edu.mit.csail.sdg.parser.CompUtil;
import edu.mit.csail.sdg.translator.A4Options;
import edu.mit.csail.sdg.translator.TranslateAlloyToKodkod;
import java.util.Scanner;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;

public class Verdicts {
    public static void main(String[] arguments) {
        var paths = new Scanner(System.in);
        while (paths.hasNextLine()) {
            var path = paths.nextLine();
            System.out.println(attempt(() -> verdicts(path)));
        }
    }

    static String verdicts(String path) {
        var model = CompUtil.parseEverything_fromFile(A4Reporter.NOP, null, path);
        var options = new A4Options();
        options.inferPartialInstance = false; // an optimisation, which overflows the stack on some facts
        return model.getAllCommands().stream().map(command -> attempt(() -> {
            var solution = TranslateAlloyToKodkod.execute_command(
                A4Reporter.NOP, model.getAllReachableSigs(), command, options);
            return solution.satisfiable() ? "SAT" : "UNSAT";
        })).collect(Collectors.joining("\t"));
    }

    static String attempt(Callable<String> work) {
        try {
            return work.call();
        } catch (Exception | StackOverflowError | OutOfMemoryError error) {
            var refused = error instanceof Err && !(error instanceof ErrorFatal);
            return (refused ? "REFUSED " : "CRASHED ") + error.toString().replaceAll("\\s+", " ");
        }
    }
}
