// Declarations by javac's parser.
import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.*;
import javax.tools.*;

class Declarations {
    public static void main(String[] arguments) throws IOException {
        var compiler = ToolProvider.getSystemJavaCompiler();
        var files = compiler.getStandardFileManager(null, null, java.nio.charset.StandardCharsets.UTF_8);
        for (var path : new BufferedReader(new InputStreamReader(System.in)).lines().toList()) {
            var faults = new DiagnosticCollector<JavaFileObject>();
            var task = (JavacTask) compiler.getTask(null, files, faults, null, null, files.getJavaFileObjects(path));
            var unit = task.parse().iterator().next();
            if (faults.getDiagnostics().stream().anyMatch(fault -> fault.getKind() == Diagnostic.Kind.ERROR)) {
                System.out.println(path + "\trejected\t\t0\t0");
            }
            var positions = Trees.instance(task).getSourcePositions();
            new TreeScanner<Void, CharSequence>() {
                void row(CharSequence name, Tree tree) {
                    long first = unit.getLineMap().getLineNumber(positions.getStartPosition(unit, tree));
                    long last = unit.getLineMap().getLineNumber(positions.getEndPosition(unit, tree) - 1);
                    System.out.printf("%s\tneeded\t%s\t%d\t%d%n", path, name, first, last);
                }

                @Override
                public Void visitClass(ClassTree tree, CharSequence owner) {
                    if (!tree.getSimpleName().isEmpty()) row(tree.getSimpleName(), tree);
                    return super.visitClass(tree, tree.getSimpleName());
                }

                @Override
                public Void visitMethod(MethodTree tree, CharSequence owner) {
                    row(tree.getName().contentEquals("<init>") ? owner : tree.getName(), tree);
                    return super.visitMethod(tree, owner);
                }
            }.scan(unit, "");
        }
    }
}
