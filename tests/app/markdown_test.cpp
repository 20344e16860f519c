// Markdown in a lesson's words, and the C that must not be taken for it.
#include "app/course/markdown.h"

#include "app/course/html.h"
#include "tests/support/support.h"

namespace warploom::test {

TEST_CASE("Markdown: emphasis, code and links are read, in English and in Chinese") {
  const auto [text, html] = GENERATE(table<std::string, std::string>({
      {"a *warp* is _not_ a **block**.", "a <em>warp</em> is <em>not</em> a <strong>block</strong>."},
      {"**Scan** first", "<strong>Scan</strong> first"},
      {"an *int* and ***both***", "an <em>int</em> and <strong><em>both</em></strong>"},
      {"这叫作**争用**。它*不*快", "这叫作<strong>争用</strong>。它<em>不</em>快"},
      {"`a*b < __c__` and `*p*`", "<code>a*b &#60; __c__</code> and <code>*p*</code>"},
      {"[the `CUB` docs](https://a.org/x_y?p=1&q=2)",
       "<a href=\"https://a.org/x_y?p=1&#38;q=2\">the </a><a "
       "href=\"https://a.org/x_y?p=1&#38;q=2\"><code>CUB</code></a>"
       "<a href=\"https://a.org/x_y?p=1&#38;q=2\"> docs</a>"},
      {"\\*starred\\*", "*starred*"},
  }));
  CHECK(app::from_markdown(text) == html);
}

TEST_CASE("Markdown: what was plain text in a released lesson reads the same") {
  const std::string text =
      GENERATE("a*b*c", "2*(x+1)*n", "a[i]*b[i]*c[i]", "x * y * z", "x**2 + y**2", "*p = *q", "float* a, float* b",
               "*p is read through a float* here", "(float*)p and (int*)q", "*out, a uint8_t* and a char** too",
               "__global__ and __shared__", "__syncthreads() or __syncwarp()", "my_long_name and n_",
               "add<<<1, 32>>>(a)", "<b>x</b> &amp; <https://a.org>", "table[i](x)", "[x](javascript:alert(1))",
               "[1]: note", "wow![0]", "# threads", "1. Load", "- 4", "* 4", "*", "***", "> 32", "---", "~~~",
               "    indented", "two\nlines\n\n- apart", "\\n and \\\\", "one ` alone", "\"so\" -- it's...", "");
  std::string read;
  for (const app::Phrase& phrase : app::read_markdown(text)) {
    CHECK(phrase == app::Phrase{phrase.text});
    read += phrase.text;
  }
  CHECK(read == text);
}

}  // namespace warploom::test
