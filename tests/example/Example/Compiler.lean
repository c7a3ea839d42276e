import Example.Expr

/-! A stack machine, and a correct compiler for it. -/

inductive Instruction where
  | push (n : Nat)
  | load
  | add
  | mul

def Instruction.step (x : Nat) : List Nat → Instruction → List Nat
  | stack, push n => n :: stack
  | stack, load => x :: stack
  | b :: a :: stack, add => (a + b) :: stack
  | b :: a :: stack, mul => (a * b) :: stack
  | stack, _ => stack

def Expr.compile : Expr → List Instruction
  | const n => [.push n]
  | var => [.load]
  | add a b => a.compile ++ b.compile ++ [.add]
  | mul a b => a.compile ++ b.compile ++ [.mul]

theorem Expr.compile_correct (x : Nat) (e : Expr) (stack : List Nat) :
    e.compile.foldl (Instruction.step x) stack = e.eval x :: stack := by
  induction e generalizing stack <;> simp [compile, eval, Instruction.step, *]
