;;; Load the script in LKB_SCRIPT, and write the number of parses of each line of LKB_INPUT to
;;; LKB_COUNTS; -1 stands for an error.
(in-package :lkb)

(setf (sb-ext:bytes-consed-between-gcs) 200000000)
(defvar *last-parses* nil)              ; The Matrix's scripts expect it from the graphical LKB.
(handler-bind ((error #'continue))
  (read-script-file-aux (sb-ext:parse-native-namestring (sb-ext:posix-getenv "LKB_SCRIPT"))))
(setf *maximum-number-of-edges* 20000 *first-only-p* nil)

(defun count-parses (sentence)
  (setf *parse-record* nil)
  (parse (split-into-words (preprocess-sentence-string sentence)) nil)
  (length *parse-record*))

(with-open-file (in (sb-ext:posix-getenv "LKB_INPUT") :external-format :utf-8)
  (with-open-file (out (sb-ext:posix-getenv "LKB_COUNTS") :direction :output :if-exists :supersede)
    (loop for line = (read-line in nil) while line
          do (print (or (ignore-errors (count-parses line)) -1) out))))
