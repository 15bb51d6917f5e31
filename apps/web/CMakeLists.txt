find_path(DYGRAPHS dygraph.min.js PATHS /usr/share/javascript/dygraphs REQUIRED)
find_path(DAGRE dagre.min.js PATHS /usr/share/nodejs/dagre/dist REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(foreflow_web STATIC ${sources})
target_link_libraries(foreflow_web PUBLIC foreflow Boost::headers nlohmann_json::nlohmann_json Threads::Threads)
foreflow_unite(foreflow_web)

file(GLOB assets CONFIGURE_DEPENDS assets/*)
foreflow_embed(foreflow_web web_assets ${assets} ${DYGRAPHS}/dygraph.min.js ${DYGRAPHS}/dygraph.css
  ${DAGRE}/dagre.min.js)
