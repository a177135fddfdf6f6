// Declarations by Go's own parser.
package main

import (
	"bufio"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
)

func main() {
	for paths := bufio.NewScanner(os.Stdin); paths.Scan(); {
		path, files := paths.Text(), token.NewFileSet()
		file, err := parser.ParseFile(files, path, nil, 0)
		if err != nil {
			fmt.Printf("%s\trejected\t\t0\t0\n", path)
			continue
		}
		row := func(need, name string, node ast.Node) {
			first, last := files.PositionFor(node.Pos(), false), files.PositionFor(node.End(), false)
			fmt.Printf("%s\t%s\t%s\t%d\t%d\n", path, need, name, first.Line, last.Line)
		}
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl:
				row("needed", node.Name.Name, node)
			case *ast.TypeSpec:
				row("needed", node.Name.Name, node)
			case *ast.InterfaceType:
				for _, method := range node.Methods.List {
					for _, name := range method.Names {
						row("needed", name.Name, method)
					}
				}
			case *ast.AssignStmt:
				name, isName := node.Lhs[0].(*ast.Ident)
				if _, isFunction := node.Rhs[0].(*ast.FuncLit); isName && isFunction {
					row("allowed", name.Name, node)
				}
			}
			return true
		})
	}
}
