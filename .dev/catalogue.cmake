# Run by the build: turns one language's files into the C++ function NAME_catalogue().
# Their lines are `area.name = "words"`, and TOML's strings are C++'s too.
file(GLOB files ${FOLDER}/*.toml)
foreach(file ${files})
  file(READ ${file} text)
  string(REGEX REPLACE "\n#[^\n]*" "\n" text "\n${text}")
  string(REGEX REPLACE "\n([a-z0-9_]+\\.[a-z0-9_]+) = (\"[^\n]*\")" "\n{\"\\1\", \\2}," text "${text}")
  string(APPEND rows "${text}")
endforeach()

file(WRITE ${OUTPUT} "#include \"sim/core/catalogue.h\"

namespace warploom {
const Catalogue& ${NAME}_catalogue() {
  static constexpr Catalogue::Patterns::value_type kPatterns[]{${rows}};
  static const Catalogue catalogue(kPatterns);
  return catalogue;
}
}
")
