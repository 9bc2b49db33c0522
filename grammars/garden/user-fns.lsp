(in-package :lkb)

;; The paths to a rule's mother and to its one or two daughters, from left to right.
(defun establish-linear-precedence (rule)
  (if (existing-dag-at-end-of rule '(args rest first))
      '(() (args first) (args rest first))
      '(() (args first))))
