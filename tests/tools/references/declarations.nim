## Declarations by the Nim compiler's parser, which records no ends: the last line is that of the last node.
import compiler/[ast, idents, lineinfos, options, parser, renderer]
import std/strutils

proc lastLine(node: PNode): int =
  if node.kind notin {nkEmpty, nkCommentStmt, nkTypeDef}: result = node.info.line.int
  for index in 0 ..< node.safeLen:
    result = max(result, lastLine(node[index]))

proc visit(path: string, node: PNode) =
  if node.kind in routineDefs + {nkTypeDef} and node[0].kind != nkEmpty:
    var name = node[0]
    while name.kind in {nkPragmaExpr, nkPostfix}:
      name = name[ord(name.kind == nkPostfix)]
    echo [path, "needed", ($name).multiReplace(("`", ""), (" ", "")), $name.info.line, $node.lastLine].join("\t")
  # Examples are documentation.
  if node.kind notin nkCallKinds or $node[0] != "runnableExamples":
    for index in 0 ..< node.safeLen:
      visit(path, node[index])

for path in stdin.lines:
  proc reject(config: ConfigRef, info: TLineInfo, kind: TMsgKind, text: string) =
    if kind <= errMax: raise newException(ValueError, text)
  try:
    visit(path, parseString(readFile(path), newIdentCache(), newConfigRef(), path, 0, reject))
  except ValueError:
    echo path, "\trejected\t\t0\t0"
