/-! Binary trees. -/

inductive Tree (α : Type) where
  | leaf
  | node (left : Tree α) (value : α) (right : Tree α)

namespace Tree

def size : Tree α → Nat
  | leaf => 0
  | node l _ r => l.size + 1 + r.size

def mirror : Tree α → Tree α
  | leaf => leaf
  | node l v r => node r.mirror v l.mirror

theorem mirror_mirror (t : Tree α) : t.mirror.mirror = t := by
  induction t <;> simp [mirror, *]

theorem size_mirror (t : Tree α) : t.mirror.size = t.size := by
  induction t <;> simp [mirror, size, *] <;> omega

end Tree
