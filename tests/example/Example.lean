import Example.Compiler
import Example.Sums
import Example.Tree
