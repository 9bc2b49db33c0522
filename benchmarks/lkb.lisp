;;; What `typeind check` does, in the LKB: load the script in LKB_SCRIPT and expand every entry.
(in-package :lkb)

(setf (sb-ext:bytes-consed-between-gcs) 200000000)
(read-script-file-aux (sb-ext:parse-native-namestring (sb-ext:posix-getenv "LKB_SCRIPT")))

(let* ((*batch-mode* t)
       (ids (collect-psort-ids *lexicon*))
       (expanded (count-if (lambda (id) (get-lex-entry-from-id id :cache nil)) ids)))
  (format t "~&RESULT entries=~d failed=~d~%" (length ids) (- (length ids) expanded)))
