"""Place new words under the lexical types of an existing grammar."""
