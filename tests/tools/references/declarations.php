<?php
// Declarations by PHP-Parser, which Debian has as `php-parser`.
use PhpParser\{Node, NodeFinder, ParserFactory};

require 'PhpParser/autoload.php';

$parser = (new ParserFactory())->create(ParserFactory::PREFER_PHP7);
foreach (file('php://stdin', FILE_IGNORE_NEW_LINES) as $path) {
    try {
        $nodes = (new NodeFinder())->findInstanceOf($parser->parse(file_get_contents($path)), Node::class);
    } catch (PhpParser\Error) {
        echo "$path\trejected\t\t0\t0\n";
        continue;
    }
    foreach ($nodes as $node) {
        $lines = "{$node->getStartLine()}\t{$node->getEndLine()}";
        if (($node instanceof Node\FunctionLike || $node instanceof Node\Stmt\ClassLike) && isset($node->name)) {
            echo "$path\tneeded\t$node->name\t$lines\n";
        } elseif ($node instanceof Node\Expr\Assign && $node->expr instanceof Node\FunctionLike && is_string($node->var->name ?? null)) {
            echo "$path\tallowed\t{$node->var->name}\t$lines\n";
        }
    }
}
