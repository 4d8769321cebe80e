# Writes one hash of the contents of FILES to OUTPUT.
foreach(path IN LISTS FILES)
  file(SHA256 ${path} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA256 identity "${hashes}")
file(WRITE ${OUTPUT} "${identity}\n")
