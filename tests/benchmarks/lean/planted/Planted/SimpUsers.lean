import Planted.SimpLemma

open Lean in
macro "twenty_proofs" : command => do
  let proofs ← (Array.range 20).mapM fun i => `(
    theorem $(mkIdent (.mkSimple s!"user_{i}")) (a b : Nat) : halve a ≤ halve a + b := by
      iterate 12 (have h : a + 2 * b < 3 * a + 2 * b + 1 := (by omega); clear h)
      simp)
  return ⟨mkNullNode proofs⟩

twenty_proofs
