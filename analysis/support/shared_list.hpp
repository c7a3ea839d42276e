#pragma once

#include <initializer_list>
#include <memory>
#include <vector>

namespace benchwarmer {

// A vector whose copies share their items until one of them is edited.
template <typename Item>
class SharedList {
 public:
  using value_type = Item;
  using const_iterator = typename std::vector<Item>::const_iterator;

  SharedList() = default;
  SharedList(std::vector<Item> items)
      : items_(std::make_shared<std::vector<Item>>(std::move(items))) {}
  SharedList(std::initializer_list<Item> items) : SharedList(std::vector<Item>(items)) {}

  const std::vector<Item>& items() const {
    static const std::vector<Item> none;
    return items_ ? *items_ : none;
  }
  const_iterator begin() const { return items().begin(); }
  const_iterator end() const { return items().end(); }
  size_t size() const { return items().size(); }
  bool empty() const { return items().empty(); }
  const Item& operator[](size_t index) const { return items().at(index); }

  // Good until this list is next copied.
  std::vector<Item>& edit() {
    if (items_.use_count() != 1) *this = SharedList(items());
    return *items_;
  }

  bool operator==(const SharedList& other) const {
    return items_ == other.items_ || items() == other.items();
  }

 private:
  std::shared_ptr<std::vector<Item>> items_;
};

}  // namespace benchwarmer
