#include "base/fs.h"
#include "manifest/manifest.h"
#include "testing.h"

static Package *add_package(Manifest *manifest, const char *name) {
    Package *package = NEW(manifest->arena, Package);
    *package = (Package){.name = str_of(name), .is_root = !manifest->root};
    manifest->root = manifest->root ? manifest->root : package;
    VEC_PUSH(manifest->arena, &manifest->packages, package);
    return package;
}

static Node *add_model(Manifest *manifest, Package *package, const char *name, Value version) {
    Node *node = NEW(manifest->arena, Node);
    *node = (Node){NODE_MODEL, .name = str_of(name), .package = package, .version = version, .alias = str_of(name)};
    node->unique_id =
        str_format(manifest->arena, "model.%.*s.%s.%zu", STR_ARG(package->name), name, manifest->nodes.len);
    manifest_add(manifest, node);
    return node;
}

static void ref_prefers_the_root_then_the_asking_package(void **state) {
    Manifest *manifest = manifest_new(*state);
    Package *root = add_package(manifest, "shop"), *other = add_package(manifest, "other"),
            *kit = add_package(manifest, "kit");
    Ref ref = {NO_STR, S("a")};
    Node *others = add_model(manifest, other, "a", NONE);
    assert_ptr_equal(manifest_find_ref(manifest, kit, ref), others);
    Node *own = add_model(manifest, kit, "a", NONE);
    assert_ptr_equal(manifest_find_ref(manifest, kit, ref), own);
    Node *roots = add_model(manifest, root, "a", NONE);
    assert_ptr_equal(manifest_find_ref(manifest, kit, ref), roots);
    assert_ptr_equal(manifest_find_ref(manifest, kit, (Ref){S("other"), S("a")}), others);
    manifest->own_package_first = true;
    assert_ptr_equal(manifest_find_ref(manifest, kit, ref), own);
}

static void ref_means_the_latest_version_unless_it_names_one(void **state) {
    Manifest *manifest = manifest_new(*state);
    Package *root = add_package(manifest, "shop");
    Node *first = add_model(manifest, root, "a", value_int(1)), *second = add_model(manifest, root, "a", value_int(2));
    first->latest_version = second->latest_version = value_int(1);
    assert_ptr_equal(manifest_find_ref(manifest, root, (Ref){NO_STR, S("a")}), first);
    assert_ptr_equal(manifest_find_ref(manifest, root, (Ref){NO_STR, S("a"), value_cstr("2")}), second);
    assert_null(manifest_find_ref(manifest, root, (Ref){NO_STR, S("a"), value_int(3)}));
}

static void a_federated_model_is_also_a_table_or_incremental(void **state) {
    static const struct {
        const char *materialized;
        bool is_table, is_incremental, is_federated;
    } kinds[] = {
        {"table", true, false, false},
        {"incremental", false, true, false},
        {"f_table", true, false, true},
        {"f_incremental", false, true, true},
        {"federated_incremental", false, true, true},
        {"federation_table", true, false, true},
        {"f_view"},
        {"vault_incremental"},
        {"dynamic_table"},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        Node node = {NODE_MODEL, .config = dict_new(*state)};
        dict_set(node.config, "materialized", value_cstr(kinds[i].materialized));
        assert_int_equal(node_is_table(&node), kinds[i].is_table);
        assert_int_equal(node_is_incremental(&node), kinds[i].is_incremental);
        assert_int_equal(node_is_federated(&node), kinds[i].is_federated);
    }
}

static void a_written_manifest_reads_back_the_same(void **state) {
    enum { ENOUGH_FOR_SEVERAL_PIECES = 200 };
    Arena *arena = *state;
    Manifest *manifest = manifest_new(arena), *saved;
    Package *root = add_package(manifest, "shop");
    for (size_t i = 0; i < ENOUGH_FOR_SEVERAL_PIECES; i++) {
        Node *node = add_model(manifest, root, "a", NONE);
        node->raw_code = str_format(arena, "select \"é\"\n%zu", i);
        if (i)
            manifest_link(manifest, manifest->nodes.items[i / 2], node);
    }
    Error err;
    Str path = path_join(arena, scratch_folder(arena), S("manifest.json"));
    assert_true(manifest_write(manifest, dict_new(arena), path, &err));
    assert_true(manifest_read(arena, path, &saved, &err));
    assert_int_equal(saved->nodes.len, manifest->nodes.len);
    EACH (node, manifest->nodes)
        assert_true(value_equal(value_dict(node_to_dict(arena, *node)),
                                value_dict(node_to_dict(arena, saved->nodes.items[(*node)->index]))));
}

static void another_artifact_is_no_manifest(void **state) {
    Error err;
    Manifest *saved;
    Str path = path_join(*state, scratch_folder(*state), S("manifest.json"));
    assert_true(fs_write(path, S("{\"metadata\": {\"dbt_schema_version\": \"dbt/catalog/v1.json\"}}"), &err));
    assert_false(manifest_read(*state, path, &saved, &err));
    assert_contains(err.message, "is not a manifest");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(ref_prefers_the_root_then_the_asking_package),
        TEST(ref_means_the_latest_version_unless_it_names_one),
        TEST(a_federated_model_is_also_a_table_or_incremental),
        TEST(a_written_manifest_reads_back_the_same),
        TEST(another_artifact_is_no_manifest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
