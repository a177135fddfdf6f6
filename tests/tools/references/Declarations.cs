// Declarations by Roslyn, with no symbol defined, so that it reads one branch of each `#if`.
using System;
using System.IO;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

while (Console.ReadLine() is string path)
{
    var tree = CSharpSyntaxTree.ParseText(File.ReadAllText(path), new CSharpParseOptions(LanguageVersion.Preview));
    void Row(string need, string name, Location place)
    {
        var lines = place.GetLineSpan();
        Console.WriteLine($"{path}\t{need}\t{name}\t{lines.StartLinePosition.Line + 1}\t{lines.EndLinePosition.Line + 1}");
    }
    if (tree.GetDiagnostics().Any(fault => fault.Severity == DiagnosticSeverity.Error)) Row("rejected", "", Location.None);
    foreach (var skipped in tree.GetRoot().DescendantTrivia().Where(it => it.IsKind(SyntaxKind.DisabledTextTrivia)))
        Row("unread", "", skipped.GetLocation());
    foreach (var node in tree.GetRoot().DescendantNodes())
    {
        var name = node switch
        {
            BaseTypeDeclarationSyntax it => it.Identifier.Text,
            DelegateDeclarationSyntax it => it.Identifier.Text,
            MethodDeclarationSyntax it => it.Identifier.Text,
            LocalFunctionStatementSyntax it => it.Identifier.Text,
            ConstructorDeclarationSyntax it => it.Identifier.Text,
            DestructorDeclarationSyntax it => "~" + it.Identifier.Text,
            OperatorDeclarationSyntax it => "operator" + it.OperatorToken.Text,
            ConversionOperatorDeclarationSyntax it => "operator " + it.Type,
            _ => "",
        };
        if (name != "") Row("needed", name, node.GetLocation());
    }
}
