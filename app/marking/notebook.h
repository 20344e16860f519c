// The CUDA sources in a Jupyter or Colab notebook.
#pragma once

#include <map>
#include <string>

namespace warploom::app {

// By the names that %%writefile gives them, or else by their cells' numbers. Of cells that hold the same kernel,
// the later has the later name. Throws InputError.
std::map<std::string, std::string> sources_in_notebook(const std::string& name, const std::string& text);

}  // namespace warploom::app
