// Declarations by the parser of the Kotlin compiler, whose jar must be on the class path.
import com.intellij.openapi.util.Disposer;
import com.intellij.openapi.util.text.StringUtil;
import com.intellij.psi.*;
import com.intellij.psi.util.PsiTreeUtil;
import java.io.*;
import java.nio.file.*;
import org.jetbrains.kotlin.cli.jvm.compiler.*;
import org.jetbrains.kotlin.config.CompilerConfiguration;
import org.jetbrains.kotlin.psi.*;

class KotlinDeclarations {
    public static void main(String[] arguments) throws IOException {
        var environment = KotlinCoreEnvironment.createForProduction(
            Disposer.newDisposable(), new CompilerConfiguration(), EnvironmentConfigFiles.JVM_CONFIG_FILES);
        var factory = new KtPsiFactory(environment.getProject(), false);
        for (var path : new BufferedReader(new InputStreamReader(System.in)).lines().toList()) {
            var text = Files.readString(Path.of(path)).replace("\r\n", "\n").replace("\uFEFF", "");
            var file = factory.createFile(Path.of(path).getFileName().toString(), text);
            if (PsiTreeUtil.hasErrorElements(file)) System.out.println(path + "\trejected\t\t0\t0");
            for (var node : PsiTreeUtil.findChildrenOfType(file, KtNamedDeclaration.class)) {
                var isType = (node instanceof KtClassOrObject && !(node instanceof KtEnumEntry)) || node instanceof KtTypeAlias;
                var isNamed = node.getNameIdentifier() != null && (isType || node instanceof KtNamedFunction);
                if (!isNamed && !(node instanceof KtSecondaryConstructor)) continue;
                var start = node.getFirstChild();
                while (start instanceof PsiComment || start instanceof PsiWhiteSpace) start = start.getNextSibling();
                int first = StringUtil.offsetToLineNumber(text, start.getTextRange().getStartOffset()) + 1;
                int last = StringUtil.offsetToLineNumber(text, node.getTextRange().getEndOffset() - 1) + 1;
                System.out.printf("%s\tneeded\t%s\t%d\t%d%n", path, isNamed ? node.getName() : "constructor", first, last);
            }
        }
        System.exit(0);
    }
}
