# Declarations by Ruby's own parser.
def visit(path, node)
  return unless node.is_a?(RubyVM::AbstractSyntaxTree::Node)

  first, second = node.children
  need, name = case node.type
               when :DEFN then ["needed", first]
               when :DEFS then ["needed", second]
               when :CLASS, :MODULE then ["needed", first.children.last]
               when :CDECL then ["allowed", first.is_a?(Symbol) ? first : first.children.last]
               when :LIT, :SYM, :STR then ["allowed", first]
               end
  puts [path, need, name, node.first_lineno, node.last_lineno].join("\t") if name.to_s.b.match?(/\A\S+\z/n)
  node.children.each { |child| visit(path, child) }
end

$VERBOSE = nil
$stdin.each_line(chomp: true) do |path|
  visit(path, RubyVM::AbstractSyntaxTree.parse_file(path))
rescue SyntaxError
  puts "#{path}\trejected\t\t0\t0"
end
