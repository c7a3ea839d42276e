-- expect: Record
structure Record where
  id : Nat
  name : String
  tags : List String
  deriving Inhabited -- planted: deriving Inhabited, Repr, DecidableEq, Hashable
