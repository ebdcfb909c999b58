// Lists every instance of one command through Alloy's API, writes none of them, and prints their number.
// Its arguments are the model, the command's index and the solver.

import edu.mit.csail.sdg.alloy4.A4Reporter;
import edu.mit.csail.sdg.parser.CompUtil;
import edu.mit.csail.sdg.translator.A4Options;
import edu.mit.csail.sdg.translator.TranslateAlloyToKodkod;
import kodkod.engine.satlab.SATFactory;

public class Lister {
    public static void main(String[] arguments) {
        var model = CompUtil.parseEverything_fromFile(A4Reporter.NOP, null, arguments[0]);
        var command = model.getAllCommands().get(Integer.parseInt(arguments[1]));
        var options = new A4Options();
        options.solver = SATFactory.find(arguments[2]).get();
        var solution = TranslateAlloyToKodkod.execute_command(
            A4Reporter.NOP, model.getAllReachableSigs(), command, options);
        var count = 0;
        for (; solution.satisfiable(); solution = solution.next()) count++;
        System.out.println("\nlisted " + count);
    }
}
