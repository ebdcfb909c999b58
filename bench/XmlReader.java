import edu.mit.csail.sdg.alloy4.XMLNode;
import edu.mit.csail.sdg.ast.ExprVar;
import edu.mit.csail.sdg.ast.Sig;
import edu.mit.csail.sdg.translator.A4Solution;
import edu.mit.csail.sdg.translator.A4SolutionReader;
import edu.mit.csail.sdg.translator.A4Tuple;
import edu.mit.csail.sdg.translator.A4TupleSet;
import java.io.File;
import java.util.ArrayList;

/** Loads each XML file with Alloy's own reader, and prints what it then holds, one tuple to a line. */
public class XmlReader {
    public static void main(String[] paths) {
        for (String path : paths) {
            try {
                print(path, A4SolutionReader.read(new ArrayList<>(), new XMLNode(new File(path))));
            } catch (Throwable error) {
                Throwable cause = error.getCause() == null ? error : error.getCause();
                System.out.println(path + "\trefused\t" + String.valueOf(cause).replace('\n', ' '));
            }
        }
    }

    static void print(String path, A4Solution solution) {
        System.out.println(path + "\tloop\t" + solution.getLoopState());
        for (int state = 0; state < solution.getTraceLength(); state++) {
            for (Sig sig : solution.getAllReachableSigs()) {
                if (sig.builtin || sig.label.equals("unlisted") || sig.label.endsWith("/Ord")) continue;
                String label = sig.label.replaceFirst("^this/", "");
                print(path + "\t" + state + "\t" + label, solution.eval(sig, state));
                for (Sig.Field field : sig.getFields())
                    print(path + "\t" + state + "\t" + label + "." + field.label, solution.eval(field, state));
            }
        }
        for (ExprVar skolem : solution.getAllSkolems())
            print(path + "\t0\t" + skolem.label, (A4TupleSet) solution.eval(skolem));
    }

    static void print(String lead, A4TupleSet tuples) {
        for (A4Tuple tuple : tuples) {
            StringBuilder line = new StringBuilder(lead);
            for (int column = 0; column < tuple.arity(); column++) line.append("\t").append(tuple.atom(column));
            System.out.println(line);
        }
    }
}
