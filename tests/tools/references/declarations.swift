// Declarations by SwiftSyntax, the parser that comes with the compiler.
import Foundation
import SwiftParser
import SwiftSyntax

func name(of node: Syntax) -> String? {
    switch node.kind {
    case .initializerDecl: "init"
    case .deinitializerDecl: "deinit"
    case .subscriptDecl: "subscript"
    case .operatorDecl, .precedenceGroupDecl: nil
    default: node.asProtocol(NamedDeclSyntax.self)?.name.text.replacingOccurrences(of: "`", with: "")
    }
}

while let path = readLine() {
    let file = Parser.parse(source: try String(contentsOfFile: path, encoding: .utf8))
    let lines = SourceLocationConverter(fileName: path, tree: file)
    var pending = [Syntax(file)]
    if file.hasError { print("\(path)\trejected\t\t0\t0") }
    while let node = pending.popLast() {
        pending += node.children(viewMode: .sourceAccurate)
        guard let name = name(of: node) else { continue }
        let (first, last) = (node.startLocation(converter: lines).line, node.endLocation(converter: lines).line)
        print("\(path)\tneeded\t\(name)\t\(first)\t\(last)")
    }
}
