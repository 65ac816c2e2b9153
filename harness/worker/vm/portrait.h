#pragma once

#include <deque>
#include <unordered_map>
#include <vector>

#include "harness/worker/vm/java.h"

namespace deoptcheck {

// Spells objects out by their fields, as in `Node{value=1, next=@1}`, where @N is the Nth object
// met. Equal graphs give equal texts, of one line. Past 64 KiB, a hash stands for the rest.
class Portraits {
 public:
  struct Field {
    std::string name;
    jfieldID id;
    char kind;  // the first letter of its descriptor
    bool is_final;
  };
  // What is shown of the objects of one class.
  struct Layout {
    enum class Form { kFields, kString, kText, kClass, kArray };

    GlobalRef type;
    std::string name;
    Form form = Form::kFields;
    char element = 0;
    bool has_own_to_string = false;
    std::vector<Field> fields = {};
  };

  std::string of(JNIEnv* env, jobject object);
  // Of a static field.
  std::string of(JNIEnv* env, jclass holder, const Field& field);
  const Layout& layout_of(JNIEnv* env, jclass type);

  // Those that the class declares.
  static std::vector<Field> fields_of(jclass type, bool are_static);

 private:
  Layout survey(JNIEnv* env, jclass type) const;

  JavaClass plain_data_{current_env(), "deoptcheck/driver/PlainData"};
  std::unordered_multimap<jint, Layout> layouts_;  // by the hash of the class
};

}  // namespace deoptcheck
